package dev.baton.applier.write;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.checkpoint.NonAtomicIntent;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes transactions step by step and gets each onto the target, in one of three ways.
 *
 * <ul>
 *   <li>Collected: held until it ends, then batched with its neighbours.
 *   <li>In parts: too large to hold, so it streams through one open commit.
 *   <li>Direct: each step runs at once, for what cannot be retried and for finding an error's event.
 * </ul>
 */
public final class Committer implements AutoCloseable {
    /** Bookkeeping of other batons is committed only after so much of it, so that the relay log can be purged. */
    private static final int QUIET_TRANSACTIONS = 10_000;

    private static final int CHECKS_PER_TIMEOUT = 3;

    private enum Mode {
        COLLECTED,
        IN_PARTS,
        DIRECT
    }

    private final String channel;
    private final WriterConnections writerConnections;
    private final AcceptedPosition acceptedPosition;
    private final BatchLimits limits;
    private final CheckpointStore store;
    private final Pipeline pipeline;
    private long checkedNanos = System.nanoTime();

    private Batch batch;
    private String batchOrigin = "";
    private int batchTransactions;
    private long batchStarted;
    private boolean worthCommitting;

    private final List<Write> held = new ArrayList<>();
    private Mode mode = Mode.COLLECTED;
    private String origin = "";
    private @Nullable Gtid preservedGtid;
    private long heldWeight;
    private long rows;
    private boolean opened;
    private boolean declared;
    private boolean intentUnused;
    private Runnable beforeWriting = () -> {};
    private @Nullable NonAtomicIntent keptIntent;

    public Committer(
            ChannelTarget channelTarget,
            AcceptedPosition acceptedPosition,
            BatchLimits limits,
            Consumer<Commit> onCommit) {
        channel = channelTarget.options().channel();
        writerConnections = channelTarget.writerConnections();
        this.acceptedPosition = acceptedPosition;
        this.limits = limits;
        store = channelTarget.store();
        pipeline = new Pipeline(writerConnections, store, onCommit);
        batch = newBatch();
    }

    private Batch newBatch() {
        return new Batch(new Batch.Style(
                writerConnections.style().idempotent(),
                writerConnections.style().rowImages()));
    }

    /** @param gtid under which the target is to log the transaction, or null for one of its own */
    public void begin(@Nullable Gtid gtid) throws SQLException {
        preservedGtid = null;
        if (gtid != null || limits.isCareful()) {
            settle();
        }
        mode = limits.isCareful() ? Mode.DIRECT : Mode.COLLECTED;
        preservedGtid = gtid;
    }

    /** Has this done before any step goes to the target. */
    public void beforeWriting(Runnable action) {
        beforeWriting = action;
    }

    /** Starts a direct transaction between two of the source's. It leaves the channel's place as it is. */
    public void beginOwn() {
        preservedGtid = null;
        settle();
        mode = Mode.DIRECT;
        keptIntent = acceptedPosition.intent();
    }

    public void endOwn() throws SQLException {
        WriterConnection writerConnection = open();
        acceptedPosition.setIntent(keptIntent);
        commitDirect(writerConnection);
        forgetTransaction();
    }

    /** Says on which server the open transaction was first made. It holds until it is set again. */
    public void setOrigin(String uuid) {
        origin = uuid;
    }

    /** Whether no change is waiting to be handed to the target. */
    public boolean isEmpty() {
        return batch.isEmpty() && held.isEmpty();
    }

    public boolean isDirect() {
        return mode == Mode.DIRECT;
    }

    /** Whether the open transaction has any step yet. */
    public boolean hasSteps() {
        return opened || !held.isEmpty();
    }

    /** Adds a step of the open transaction. */
    public void add(Write step) throws SQLException {
        rows += step instanceof Write.Rows change ? change.run().changes().size() : 0;
        if (mode == Mode.DIRECT) {
            beforeWriting.run();
            WriterConnection writerConnection = open();
            writerConnection.flush();
            writeDirect(writerConnection, step);
            writerConnection.flush();
            return;
        }
        held.add(step);
        heldWeight += step.weight();
        if (heldWeight > limits.partWeight()) {
            sendPart();
        }
    }

    private void writeDirect(WriterConnection writerConnection, Write step) throws SQLException {
        boolean first = intentUnused;
        intentUnused = false;
        try {
            writerConnection.write(step);
        } catch (SQLException e) {
            if (first && step instanceof Write.Rows && e.getErrorCode() == ErrorNumber.DEFINITION_CHANGED) {
                // Nothing has been written for good, so the next try need not ask about it.
                writerConnection.rollback();
                declare(null, 0);
            }
            throw e;
        }
    }

    /**
     * Makes the open transaction run with this {@code explicit_defaults_for_timestamp}. If it has already begun on the
     * target with another, it fails in a way that has it tried again.
     */
    public void useTimestampDefaults(String value) throws SQLException {
        if (value.equals(writerConnections.timestampDefaults())) {
            return;
        }
        settle();
        writerConnections.setTimestampDefaults(value);
        if (opened) {
            throw new SQLException(
                    "A statement needs explicit_defaults_for_timestamp=" + value + " from the start of its transaction",
                    "HY000",
                    ErrorNumber.DEFINITION_CHANGED);
        }
    }

    private void sendPart() throws SQLException {
        if (mode == Mode.COLLECTED) {
            settle();
            mode = Mode.IN_PARTS;
        }
        if (!held.isEmpty()) {
            beforeWriting.run();
            Batch part = newBatch();
            held.forEach(part::add);
            held.clear();
            heldWeight = 0;
            open();
            pipeline.submitPart(part);
        }
    }

    /** From here on the open transaction's steps run at once, with all before them committed or written. */
    public void goDirect() throws SQLException {
        sendPart();
        pipeline.drain();
        mode = Mode.DIRECT;
    }

    private WriterConnection open() throws SQLException {
        if (!opened) {
            // A declared thread needs no marker, and the target may refuse a non-transactional write behind one.
            pipeline.open(WriterConnections.MAIN, opening(declared ? null : marker(origin, 0)));
            opened = true;
        }
        return writerConnections.main();
    }

    private Pipeline.Opening opening(@Nullable OriginMarker marker) {
        return new Pipeline.Opening(preservedGtid, marker, acceptedPosition.sequence() + 1);
    }

    private OriginMarker marker(String uuid, long thread) {
        return new OriginMarker(channel, uuid, thread);
    }

    /** The GTID that the open transaction is to be logged under, or null for one of the target's own. */
    @Nullable
    Gtid preservedGtid() {
        return preservedGtid;
    }

    /** Notes that a statement which commits by itself has run under this GTID. */
    void onGtidUsed(@Nullable Gtid gtid) {
        if (gtid != null && gtid.equals(preservedGtid)) {
            preservedGtid = null;
        }
    }

    /**
     * Commits, apart from the direct transaction, that it is about to do something which cannot be rolled back.
     *
     * @param intent null to withdraw it
     * @param thread the id under which the target will log that
     */
    void declare(@Nullable NonAtomicIntent intent, long thread) throws SQLException {
        intentUnused = intent != null
                && acceptedPosition.intent() == null
                && intent.evidence() == NonAtomicIntent.Evidence.NONE;
        acceptedPosition.setIntent(intent);
        pipeline.open(
                WriterConnections.SIDE,
                new Pipeline.Opening(null, marker(origin, thread), acceptedPosition.sequence() + 1));
        pipeline.commit(writerConnections.side(), acceptedPosition.nextCommit());
        declared = intent != null;
    }

    /** Undoes the open transaction's steps, as the source did. It still ends with {@link #end}. */
    public void rollBack() throws SQLException {
        goDirect();
        writerConnections.main().rollback();
        opened = false;
    }

    public void end(TransactionEnd end) throws SQLException {
        if (mode == Mode.COLLECTED || isBookkeeping(end)) {
            collect(end);
        } else {
            goDirect();
            WriterConnection writerConnection = open();
            acceptedPosition.advance(end, rows);
            commitDirect(writerConnection);
            limits.onSubmit();
        }
        forgetTransaction();
    }

    private void commitDirect(WriterConnection writerConnection) throws SQLException {
        if (declared) {
            writerConnection.write(
                    new Write.Own(marker(origin, 0).sql(WriterConnections.MAIN, acceptedPosition.sequence() + 1)));
        }
        pipeline.commit(writerConnection, acceptedPosition.nextCommit());
    }

    /** Such a transaction only rides along with others, and does not count when a failed batch is narrowed down. */
    private boolean isBookkeeping(TransactionEnd end) {
        return end.quiet() && !hasSteps() && preservedGtid == null && acceptedPosition.intent() == null;
    }

    private void collect(TransactionEnd end) {
        boolean counts = !isBookkeeping(end);
        if (!batch.isEmpty() && !held.isEmpty() && !origin.equals(batchOrigin)) {
            submit();
        }
        if (acceptedPosition.uncommittedTransactions() == 0) {
            batchStarted = System.nanoTime();
        }
        if (batch.isEmpty()) {
            batchOrigin = origin;
        }
        for (Write step : held) {
            if (!(step instanceof Write.Savepoint)) {
                batch.add(step);
            }
        }

        acceptedPosition.advance(end, rows);
        batchTransactions += counts ? 1 : 0;
        worthCommitting |= counts || acceptedPosition.uncommittedTransactions() >= QUIET_TRANSACTIONS;
        if (worthCommitting
                && limits.isFull(
                        batchTransactions, batch.weight(), System.nanoTime() - batchStarted, pipeline.load())) {
            submit();
        }
    }

    private void submit() {
        beforeWriting.run();
        Pipeline.Opening opening = opening(marker(batchOrigin, 0));
        Batch full = batch;
        batch = newBatch();
        int transactions = batchTransactions;
        batchTransactions = 0;
        worthCommitting = false;
        pipeline.submit(full, transactions, opening, acceptedPosition.nextCommit());
        limits.onSubmit();
    }

    /** Takes note of a rotate event between transactions. */
    public void rotate(Event event, String file, long offset) {
        worthCommitting |= acceptedPosition.rotate(event, file, offset);
    }

    /** Commits all whole transactions that are worth it, and waits for that. */
    public void settle() {
        if (worthCommitting) {
            submit();
        }
        pipeline.drain();
    }

    /** Settles, and now and then looks at the checkpoint: no write will show that the target was restored or taken over. */
    public void idle() throws SQLException {
        settle();
        if (!opened
                && System.nanoTime() - checkedNanos
                        > writerConnections.netTimeout().toNanos() / CHECKS_PER_TIMEOUT) {
            store.requireUnchanged(writerConnections.main(), acceptedPosition.epoch(), acceptedPosition.sequence());
            checkedNanos = System.nanoTime();
        }
    }

    /** Drops the open transaction, and commits all before it. */
    public void abandon() {
        pipeline.drain();
        if (mode != Mode.COLLECTED) {
            writerConnections.rollback();
            // Its checkpoint may be the very thing that failed.
            worthCommitting = false;
        } else {
            worthCommitting |= acceptedPosition.uncommittedTransactions() > 0;
        }
        forgetTransaction();
        settle();
    }

    private void forgetTransaction() {
        held.clear();
        heldWeight = 0;
        rows = 0;
        opened = false;
        declared = false;
        intentUnused = false;
        preservedGtid = null;
        mode = Mode.COLLECTED;
    }

    @Override
    public void close() {
        pipeline.close();
    }
}
