package dev.baton.applier.write;

import static dev.baton.applier.write.Writers.MAIN;
import static dev.baton.applier.write.Writers.SIDE;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.error.DefinitionChangedException;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.OpenTransaction.Mode;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.NonAtomicIntent;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the source's transactions step by step. It holds each for the {@link Batcher}, unless the transaction is too
 * large for that or must run step by step. Then all before it commit first, and it runs alone on the main writer.
 */
public final class Committer implements AutoCloseable {
    private static final int CHECKS_PER_TIMEOUT = 3;

    private final Writers writers;
    private final AcceptedPosition position;
    private final BatchLimits limits;
    private final Clock clock;
    private final Pipeline pipeline;
    private final Batcher batcher;

    private OpenTransaction transaction = new OpenTransaction();
    private String origin = "";
    private Runnable beforeWriting = () -> {};
    private @Nullable NonAtomicIntent keptIntent;
    private long checkedNanos;

    public Committer(ChannelTarget target, AcceptedPosition position, BatchLimits limits, Consumer<Commit> onCommit) {
        this(new ChannelWriters(target, Clock.SYSTEM), position, limits, onCommit, Clock.SYSTEM);
    }

    Committer(Writers writers, AcceptedPosition position, BatchLimits limits, Consumer<Commit> onCommit, Clock clock) {
        this.writers = writers;
        this.position = position;
        this.limits = limits;
        this.clock = clock;
        pipeline = new Pipeline(writers, limits, onCommit, clock);
        batcher = new Batcher(writers::batchStyle, position, limits, pipeline, clock, () -> beforeWriting.run());
        checkedNanos = clock.nanos();
    }

    /** @param gtid under which the target is to log the transaction, or null for one of its own */
    public void begin(@Nullable Gtid gtid) throws SQLException {
        if (limits.isStepByStep()) {
            settle();
        }
        transaction.mode = limits.isStepByStep() ? Mode.DIRECT : Mode.COLLECTED;
        transaction.gtid = gtid;
    }

    /** Has this done before any step goes to the target. */
    public void beforeWriting(Runnable action) {
        beforeWriting = action;
    }

    /** Starts a direct transaction between two of the source's. It leaves the channel's position as it is. */
    public void beginOwn() {
        settle();
        transaction.gtid = null;
        transaction.mode = Mode.DIRECT;
        keptIntent = position.intent();
    }

    public void endOwn() throws SQLException {
        beginOnTarget();
        position.setIntent(keptIntent);
        commitDirect();
        transaction = new OpenTransaction();
    }

    /** Says on which server the open transaction was first made. It holds until it is set again. */
    public void setOrigin(String uuid) {
        origin = uuid;
    }

    /** Whether no change is waiting to be handed to the target. */
    public boolean isEmpty() {
        return batcher.isEmpty() && transaction.held.isEmpty();
    }

    /** Whether the open transaction is being tried alone after a failure. */
    boolean isStepByStep() {
        return limits.isStepByStep();
    }

    public boolean isDirect() {
        return transaction.mode == Mode.DIRECT;
    }

    /** Whether the open transaction has any step yet. */
    public boolean hasSteps() {
        return transaction.hasSteps();
    }

    /** Adds a step of the open transaction. */
    public void add(Write step) throws SQLException {
        if (step instanceof Write.Rows rows) {
            transaction.rows += rows.run().changes().size();
            setTimestampDefaults(
                    limits.timestampDefaults.forRows(rows.run().table().definition()));
        }
        if (isDirect()) {
            writeDirect(step);
            return;
        }
        transaction.held.add(step);
        transaction.heldWeight += step.weight();
        if (limits.goesInParts(transaction.heldWeight)) {
            sendPart();
        }
    }

    private void writeDirect(Write step) throws SQLException {
        beforeWriting.run();
        beginOnTarget();
        writers.flush(MAIN);
        boolean first = transaction.intentUnused;
        transaction.intentUnused = false;
        try {
            writers.write(MAIN, List.of(step));
        } catch (DefinitionChangedException e) {
            if (first) {
                // Nothing has been written for good, so the next try need not ask about it.
                writers.rollback(MAIN);
                declare(null, 0);
            }
            throw e;
        }
        writers.flush(MAIN);
    }

    /** Comes before each statement, with the {@code explicit_defaults_for_timestamp} that it was logged with, if any. */
    public void useTimestampDefaults(@Nullable String logged) throws SQLException {
        setTimestampDefaults(limits.timestampDefaults.forStatement(logged));
    }

    /** Makes the open transaction run with this value, if need be by a retry. */
    private void setTimestampDefaults(@Nullable String value) throws SQLException {
        if (value == null || value.equals(writers.timestampDefaults())) {
            return;
        }
        settle();
        writers.setTimestampDefaults(value);
        if (transaction.begun) {
            throw new RetryException(
                    "A change needs explicit_defaults_for_timestamp=" + value + " from the start of its transaction");
        }
    }

    private void sendPart() throws SQLException {
        if (transaction.mode == Mode.COLLECTED) {
            settle();
            transaction.mode = Mode.IN_PARTS;
        }
        if (!transaction.held.isEmpty()) {
            beforeWriting.run();
            beginOnTarget();
            batcher.submitPart(transaction.held);
            transaction.held.clear();
            transaction.heldWeight = 0;
        }
    }

    /** From here on the open transaction's steps run at once, with all before them committed or written. */
    public void goDirect() throws SQLException {
        sendPart();
        pipeline.drain();
        transaction.mode = Mode.DIRECT;
    }

    private void beginOnTarget() throws SQLException {
        if (!transaction.begun) {
            // A declared thread needs no marker, and the target may refuse a non-transactional write behind one.
            writers.begin(
                    MAIN,
                    new Begin(transaction.gtid, transaction.declared ? null : origin, 0, position.sequence() + 1));
            transaction.begun = true;
        }
    }

    /** The GTID that the open transaction is to be logged under, or null for one of the target's own. */
    @Nullable
    Gtid preservedGtid() {
        return transaction.gtid;
    }

    /** Notes that a statement which commits by itself has run under this GTID. */
    void onGtidUsed(@Nullable Gtid gtid) {
        if (gtid != null && gtid.equals(transaction.gtid)) {
            transaction.gtid = null;
        }
    }

    /**
     * Commits, apart from the direct transaction, that it is about to do something which cannot be rolled back.
     *
     * @param intent null to withdraw it
     * @param thread the id under which the target will log that
     */
    void declare(@Nullable NonAtomicIntent intent, long thread) throws SQLException {
        transaction.intentUnused =
                intent != null && position.intent() == null && intent.evidence() == NonAtomicIntent.Evidence.NONE;
        position.setIntent(intent);
        writers.begin(SIDE, new Begin(null, origin, thread, position.sequence() + 1));
        pipeline.commit(SIDE, position.nextCommit());
        transaction.declared = intent != null;
    }

    /** Undoes the open transaction's steps, as the source did. It still ends with {@link #end}. */
    public void rollBack() throws SQLException {
        goDirect();
        writers.rollback(MAIN);
        transaction.begun = false;
    }

    public void end(TransactionEnd end) throws SQLException {
        boolean bookkeeping = end.quiet() && !hasSteps() && transaction.gtid == null && position.intent() == null;
        if (transaction.mode == Mode.COLLECTED || bookkeeping) {
            batcher.add(transaction, origin, end, bookkeeping);
        } else {
            goDirect();
            beginOnTarget();
            position.advance(end, transaction.rows);
            commitDirect();
            limits.onSubmit();
        }
        limits.timestampDefaults.endTransaction();
        transaction = new OpenTransaction();
    }

    private void commitDirect() throws SQLException {
        if (transaction.declared) {
            // Ends the thread's claim on the origin.
            writers.mark(MAIN, origin, 0, position.sequence() + 1);
        }
        pipeline.commit(MAIN, position.nextCommit());
    }

    /** Takes note of a rotate event between transactions. */
    public void rotate(Event event, String file, long offset) {
        if (position.rotate(event, file, offset)) {
            batcher.requireCommit();
        }
    }

    /** Commits all whole transactions that are worth it, and waits for that. */
    public void settle() {
        batcher.settle();
        if (isEmpty()) {
            limits.onEmpty();
        }
    }

    /** Settles, and now and then looks at the checkpoint: no write will show that the target was restored or taken over. */
    public void idle() throws SQLException {
        settle();
        pipeline.adjustWriters();
        if (!transaction.begun
                && clock.nanos() - checkedNanos > writers.netTimeout().toNanos() / CHECKS_PER_TIMEOUT) {
            writers.requireCheckpoint(position.epoch(), position.sequence());
            checkedNanos = clock.nanos();
        }
    }

    /** Drops the open transaction, and commits all before it. */
    public void abandon() {
        if (transaction.mode != Mode.COLLECTED) {
            pipeline.drain();
            writers.abort(MAIN);
            writers.abort(SIDE);
            // Its checkpoint may be the very thing that failed.
            batcher.cancelCommit();
        } else if (position.uncommittedTransactions() > 0) {
            batcher.requireCommit();
        }
        transaction = new OpenTransaction();
        settle();
    }

    @Override
    public void close() {
        pipeline.close();
    }
}
