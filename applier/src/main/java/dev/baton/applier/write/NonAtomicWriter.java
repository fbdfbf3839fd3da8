package dev.baton.applier.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.statements.ServerObjects;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.checkpoint.NonAtomicIntent;
import dev.baton.applier.write.checkpoint.NonAtomicIntent.Evidence;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Does exactly once what cannot commit with the checkpoint: DDL, and writes to non-transactional tables. An intent is
 * committed first and stays until the transaction's own commit, so that a later try knows what to ask.
 */
public final class NonAtomicWriter {
    private final Target target;
    private final ServerObjects objects;
    private final WriterConnections writerConnections;
    private final CheckpointStore store;
    private final AcceptedPosition acceptedPosition;
    private final Committer committer;
    private final UUID gtidUuid;
    private final boolean preservesGtids;
    private final BooleanSupplier stopping;
    private final InDoubtAnswer answer;
    /** The number of the last GTID under that UUID which is known to have been used, or 0. */
    private long lastNumber;

    private boolean begun;
    private boolean writing;
    private boolean alreadyWritten;

    /** @param answer what the operator said about the first transaction */
    public NonAtomicWriter(
            ChannelTarget channelTarget,
            AcceptedPosition acceptedPosition,
            Committer committer,
            BooleanSupplier stopping,
            InDoubtAnswer answer) {
        this.target = channelTarget.target();
        this.objects = channelTarget.objects();
        this.writerConnections = channelTarget.writerConnections();
        this.store = channelTarget.store();
        this.acceptedPosition = acceptedPosition;
        this.committer = committer;
        this.stopping = stopping;
        this.answer = answer;
        preservesGtids = channelTarget.options().preserveGtids();
        gtidUuid = UUID.nameUUIDFromBytes(
                (target.facts().uuid() + channelTarget.options().channel()).getBytes(UTF_8));
    }

    /**
     * Runs DDL, unless an earlier try has.
     *
     * @param wholeTransaction false if rows follow it, as in CREATE TABLE ... SELECT
     */
    public void runDdl(Write.Replay statement, boolean wholeTransaction) throws SQLException {
        if (committer.hasSteps() || begun) {
            throw new StopException(
                    "A statement that commits by itself stands in the middle of a transaction.",
                    "baton cannot apply that exactly once. Filter out what the statement changes.");
        }
        WriterConnection writerConnection = begin();
        Gtid preserved = wholeTransaction ? committer.preservedGtid() : null;
        NonAtomicIntent earlier = acceptedPosition.intent();
        NonAtomicIntent intent = earlier != null ? earlier : newIntent(statement.plan(), preserved);
        long thread = statement.threadOn(writerConnection.threadId());
        boolean done = earlier != null && hasRun(earlier, statement.plan());
        committer.declare(intent, thread);
        Gtid gtid = intent.evidence() == Evidence.GTID ? Gtid.parse(intent.value()) : null;
        if (!done) {
            replay(writerConnection, statement, wholeTransaction, gtid);
        }
        committer.onGtidUsed(gtid);
        lastNumber = gtid != null && gtid.uuid().equals(gtidUuid) ? gtid.number() : 0;
    }

    private void replay(
            WriterConnection writerConnection, Write.Replay statement, boolean wholeTransaction, @Nullable Gtid gtid)
            throws SQLException {
        List<byte[]> texts = preservesGtids && !wholeTransaction
                ? harmlessAtTheSource(statement.plan())
                : statement.plan().sql();
        try {
            for (int i = 0; i < texts.size(); i++) {
                writerConnection.replayAlone(statement, texts.get(i), i == texts.size() - 1 ? gtid : null);
            }
        } catch (SQLException e) {
            if (!TargetErrors.isConnectionLoss(e)) {
                writerConnection.rollback();
                committer.declare(null, 0);
            }
            throw e;
        }
    }

    /**
     * The rows of a CREATE TABLE ... SELECT keep the source's GTID, so its CREATE needs another. A source that is a
     * native replica of the target will therefore run that again.
     */
    private List<byte[]> harmlessAtTheSource(StatementPlan.Run create) throws SQLException {
        if (create.changed().isEmpty() || objects.exists(create.changed().get(0))) {
            return create.sql();
        }
        return create.sql().stream()
                .map(sql -> new String(sql, ISO_8859_1)
                        .replaceFirst("^CREATE TABLE (?!IF NOT EXISTS )", "CREATE TABLE IF NOT EXISTS ")
                        .getBytes(ISO_8859_1))
                .toList();
    }

    private NonAtomicIntent newIntent(StatementPlan.Run statement, @Nullable Gtid preserved) throws SQLException {
        if (preserved != null) {
            return new NonAtomicIntent(Evidence.GTID, preserved.toString());
        } else if (statement.repeatable()) {
            return new NonAtomicIntent(Evidence.REPEATABLE, "");
        } else if (target.facts().setsGtids()) {
            long number = (lastNumber > 0 ? lastNumber : target.executedGtids().lastNumberOf(gtidUuid)) + 1;
            // A statement that fails may use up its GTID.
            lastNumber = 0;
            return new NonAtomicIntent(Evidence.GTID, new Gtid(gtidUuid, "", number).toString());
        }
        return new NonAtomicIntent(Evidence.DEFINITIONS, objects.digest(statement));
    }

    private boolean hasRun(NonAtomicIntent intent, StatementPlan.Run statement) throws SQLException {
        String what = "whether this statement has run";
        return switch (intent.evidence()) {
            case GTID -> target.executedGtids().contains(Gtid.parse(intent.value()));
            case REPEATABLE -> false;
            case DEFINITIONS ->
                !objects.digest(statement).equals(intent.value())
                        || (!statement.effectShowsInDefinitions() && operatorSaysApplied(what));
            case NONE -> operatorSaysApplied(what);
        };
    }

    /** Prepares for DDL whose caller knows by itself whether it has run, and returns the connection to run it on. */
    public WriterConnection announceDdl() throws SQLException {
        WriterConnection writerConnection = begin();
        committer.declare(
                Objects.requireNonNullElse(acceptedPosition.intent(), new NonAtomicIntent(Evidence.REPEATABLE, "")),
                writerConnection.threadId());
        return writerConnection;
    }

    /** Prepares for a write that no rollback undoes. Returns false if it is known to be on the target already. */
    public boolean beforeLastingWrite(TableName table, Write.@Nullable Replay statement) throws SQLException {
        if (preservesGtids) {
            throw new StopException(
                    table + " is not transactional on the target, so its changes cannot share a GTID with the"
                            + " checkpoint.",
                    "Convert it to InnoDB, filter it out, or run without --preserve-gtids.");
        }
        if (!writing) {
            WriterConnection writerConnection = begin();
            NonAtomicIntent earlier = acceptedPosition.intent();
            alreadyWritten = earlier != null
                    && earlier.evidence() == Evidence.NONE
                    && operatorSaysApplied("how much of this transaction the non-transactional " + table + " holds");
            committer.declare(
                    new NonAtomicIntent(Evidence.NONE, ""),
                    statement == null ? writerConnection.threadId() : statement.threadOn(writerConnection.threadId()));
            writing = true;
        }
        committer.goDirect();
        return !alreadyWritten;
    }

    /** Whether the open transaction has made a write that no rollback undoes. */
    public boolean hasWrittenForGood() {
        return writing;
    }

    /** What the operator has said about the open transaction. */
    public InDoubtAnswer answer() {
        return answer;
    }

    private boolean operatorSaysApplied(String question) {
        return answer.ask(() -> new StopException(
                "baton was interrupted here before, and the target cannot tell " + question + ".",
                "Compare it with the source. Go on with --in-doubt=applied if the change is there, or undo any"
                        + " part of it and go on with --in-doubt=retry."));
    }

    private WriterConnection begin() throws SQLException {
        committer.goDirect();
        if (!store.lock(writerConnections.main(), stopping)) {
            throw new CancellationException();
        }
        begun = true;
        return writerConnections.main();
    }

    /** To be called once the transaction has committed or been dropped. */
    public void afterTransaction() throws SQLException {
        if (begun) {
            begun = false;
            writing = false;
            alreadyWritten = false;
            store.unlock(writerConnections.main());
        }
    }
}
