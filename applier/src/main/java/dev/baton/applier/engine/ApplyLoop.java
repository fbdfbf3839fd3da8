package dev.baton.applier.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.engine.pace.TransactionGate;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.MergeStage;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.Planner;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.write.AcceptedPosition;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.BatchLimits;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.Commit;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.CommittingSink;
import dev.baton.applier.write.InDoubtAnswer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.StatementStage;
import dev.baton.applier.write.TemporaryTables;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies a log from a checkpoint on, until it ends, a stop is asked for, or something fails. Events flow through
 * {@link LogReader}, {@link Planner}, {@link StatementStage}, {@link MergeStage} and {@link CommittingSink}.
 */
final class ApplyLoop implements Closeable {
    private static final Duration STOP_CHECK = Duration.ofMillis(250);

    private final ApplyContext context;
    private final EventLog.Cursor cursor;
    private final BooleanSupplier stopping;
    private final TransactionGate gate;
    private final AcceptedPosition position;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final MergeStage merge;
    private final Sink sink;
    private final Planner planner;
    private final LogReader reader;
    private final RowCountLookahead lookahead;
    private final AtGate atGate = new AtGate();
    private long pausedNanos;

    /**
     * Where applying starts and how it reports.
     *
     * @param lastEvent the event at the checkpoint, if it is known
     * @param inDoubt the operator's answer about the next transaction
     */
    public record Start(
            Checkpoint checkpoint,
            @Nullable Event lastEvent,
            EventLog log,
            ApplierOptions.InDoubt inDoubt,
            TransactionGate gate,
            EventFilter eventFilter,
            BatchLimits limits,
            Consumer<Commit> onCommit) {}

    public ApplyLoop(ApplyContext context, Start start, EventLog.Cursor cursor, BooleanSupplier stopping)
            throws SQLException, IOException {
        this.context = context;
        this.cursor = cursor;
        this.stopping = stopping;
        gate = start.gate;
        ChannelTarget target = context.channelTarget();
        ApplierOptions options = target.options();
        Checkpoint checkpoint = start.checkpoint;
        SourceIdentity source = start.log.source();
        AppliedCounts counts = context.appliedCounts();
        TemporaryTables temporaryTables = context.temporaryTables();
        temporaryTables.resume(
                checkpoint.sessions().temporaryTables(),
                target.writerConnections().main());
        TargetGtids targetGtids = new TargetGtids(target.target(), options.preserveGtids(), source);
        context.schema().forget();
        context.schema().filter().rowAndColumnRules().readInherited(target.target(), options.channel());

        SchemaHistory history =
                context.history().resume(checkpoint, target, context.schema().filter());
        position = new AcceptedPosition(checkpoint, start.lastEvent, source, counts);
        committer = new Committer(target, position, start.limits, start.onCommit);
        committer.setOrigin(source.uuid());
        InDoubtAnswer answer = new InDoubtAnswer(start.inDoubt);
        nonAtomicWriter = new NonAtomicWriter(target, position, committer, stopping, answer);
        Sink committing = new CommittingSink(target, committer, nonAtomicWriter, temporaryTables, counts);
        merge = new MergeStage(
                context.shards(),
                committer,
                nonAtomicWriter,
                stopping,
                counts,
                context.folder(),
                context.clock(),
                committing);
        sink = new StatementStage(options.skipErrors(), temporaryTables, committer, answer, merge);
        Planner.Start from = new Planner.Start(
                source.uuid(), target.target().facts().uuid(), checkpoint.sessions(), history, start.eventFilter);
        planner = new Planner(options, context.schema(), context.folder(), from, sink);
        reader = new LogReader(cursor, checkpoint.position(), position, targetGtids, planner, sink, atGate);
        history.readWith(new SchemaHistory.Reader(reader::position, answer::ask, context.schema()::tableFor));
        lookahead = new RowCountLookahead(start.log, context.schema().filter());
    }

    /** Whatever ends it, every whole transaction that was read before is committed first. */
    public void run() throws SQLException, IOException, InterruptedException {
        try {
            read();
        } catch (StopException | IOException e) {
            committer.abandon();
            throw e;
        }
        committer.abandon();
    }

    private void read() throws SQLException, IOException, InterruptedException {
        // To leave in the middle of what cannot be rolled back would put it in doubt.
        while (!reader.hasLeft() && (!stopping.getAsBoolean() || nonAtomicWriter.hasWrittenForGood())) {
            if (reader.advance()) {
                continue;
            }
            if (cursor.ended()) {
                reader.requireWholeTransaction();
                if (idle()) {
                    sink.accept(new Step.Idle(true));
                }
                return;
            } else if (stopping.getAsBoolean() || !idle()) {
                return;
            } else {
                long start = context.clock().nanos();
                cursor.await(STOP_CHECK);
                pausedNanos += context.clock().nanos() - start;
            }
        }
    }

    /** Returns false if the stage has come to the end that it was given. */
    private boolean idle() throws SQLException, IOException {
        atGate.settle();
        boolean goesOn = reader.inTransaction() || gate.idle(atGate);
        // While paused, the target may be down for maintenance.
        if (!gate.isPaused()) {
            committer.idle();
            if (!reader.inTransaction()) {
                sink.accept(new Step.Idle(false));
            }
        }
        return goesOn;
    }

    @Override
    public void close() throws IOException {
        try (lookahead;
                planner;
                merge) {
            committer.close();
        }
    }

    /** Lets each transaction through the gate, and tells the gate how far the loop has come. */
    private final class AtGate implements LogReader.Listener, TransactionGate.Reader {
        private @Nullable Event first;
        private @Nullable Bookmark passed;

        @Override
        public TransactionGate.Admission admit(TransactionStart next, Event event)
                throws IOException, InterruptedException {
            TransactionGate.Admission admission = TransactionGate.Admission.APPLY;
            if (first == null) {
                context.appliedCounts().reach(Bookmark.before(event, next.file(), next.offset()));
            }
            if (first == null || !gate.isOpen()) {
                first = event;
                long start = context.clock().nanos();
                admission = gate.admit(next, this);
                pausedNanos += context.clock().nanos() - start;
            }
            if (committer.isEmpty() && context.schema().isStale(pausedNanos)) {
                planner.forgetPlans();
            }
            pausedNanos = 0;
            return admission;
        }

        @Override
        public void passed(@Nullable Gtid gtid, Bookmark end, boolean covered) {
            passed = end;
            if (!covered && !gate.allowsBatching()) {
                committer.settle();
            }
        }

        @Override
        public GtidSet done() {
            return position.gtids();
        }

        @Override
        public long countRows() throws IOException {
            return lookahead.countRows(requireNonNull(first));
        }

        @Override
        public void watchTarget() {
            try {
                committer.idle();
            } catch (SQLException e) {
                throw TargetErrors.stop("Reading the checkpoint", e);
            }
        }

        @Override
        public void settle() {
            committer.settle();
            // The checkpoint stays behind another baton's bookkeeping, which is no backlog all the same.
            if (passed != null) {
                context.appliedCounts().reach(passed);
            }
        }
    }
}
