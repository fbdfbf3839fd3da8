package dev.baton.applier.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.binlog.TransactionTracker;
import dev.baton.applier.engine.pace.TransactionGate;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Merger;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.Origins;
import dev.baton.applier.plan.SourceSessions;
import dev.baton.applier.plan.SpecialEvents;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.write.AcceptedPosition;
import dev.baton.applier.write.BatchLimits;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.Commit;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies a log from a checkpoint on, until it ends, a stop is asked for, or something fails. */
public final class ApplyLoop implements Closeable {
    private static final Duration STOP_CHECK = Duration.ofMillis(250);

    private enum Treatment {
        APPLY,
        /** The checkpoint covers it. */
        SKIP,
        /** The target has it, and the checkpoint does not say so yet. */
        RECORD,
        /** The operator has said to pass over it. */
        DISCARD
    }

    private final ApplyContext context;
    private final BooleanSupplier stopping;
    private final AcceptedPosition acceptedPosition;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final Origins origins;
    private final TargetGtids targetGtids;
    private final Merger merger;
    private final EventDispatcher dispatcher;
    private final TransactionSkipper discarder;
    private final TransactionGate gate;
    private final RowCountLookahead lookahead;
    private final AtGate atGate = new AtGate();
    private final TransactionTracker tracker;
    private Treatment treatment = Treatment.SKIP;
    private boolean sourceRestarted;
    private long pausedNanos;
    private boolean bookmarked;
    private boolean left;

    /**
     * Where an attempt starts and how it reports.
     *
     * @param lastEvent the event at the checkpoint, if it is known
     * @param inDoubt the operator's answer about the checkpoint's intent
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

    public ApplyLoop(ApplyContext context, Start start, BooleanSupplier stopping) throws SQLException, IOException {
        this.context = context;
        this.stopping = stopping;
        ChannelTarget channelTarget = context.channelTarget();
        Checkpoint checkpoint = start.checkpoint;
        SourceIdentity source = start.log.source();
        boolean preserves = context.options().preserveGtids();
        context.plans().clear();
        context.temporaryTables()
                .resume(
                        checkpoint.sessions().temporaryTables(),
                        channelTarget.writerConnections().main());
        targetGtids = new TargetGtids(channelTarget.target(), preserves, source);
        acceptedPosition = new AcceptedPosition(checkpoint, start.lastEvent, source, context.appliedCounts());
        committer = new Committer(channelTarget, acceptedPosition, start.limits, start.onCommit);
        nonAtomicWriter = new NonAtomicWriter(channelTarget, acceptedPosition, committer, stopping, start.inDoubt);
        origins = new Origins(
                source.uuid(),
                channelTarget.target().facts().uuid(),
                preserves,
                checkpoint.sessions().claims());
        committer.setOrigin(origins.origin());
        merger = new Merger(
                context.plans().shards(),
                committer,
                nonAtomicWriter,
                stopping,
                context.appliedCounts(),
                () -> OwnerOnly.file(context.spool().file("journal")));
        dispatcher = new EventDispatcher(context, origins, committer, nonAtomicWriter, merger, start.eventFilter);
        discarder = new TransactionSkipper(context, committer);
        gate = start.gate;
        lookahead = new RowCountLookahead(start.log, context.plans().filter());
        Position position = checkpoint.position();
        tracker = new TransactionTracker(new Position(GtidSet.EMPTY, position.file(), position.offset()));
    }

    /** Whatever ends it, every whole transaction that was read before is committed first. */
    public void run(EventLog.Cursor cursor) throws SQLException, IOException, InterruptedException {
        try {
            read(cursor);
        } catch (StopException | IOException e) {
            committer.abandon();
            throw e;
        }
        committer.abandon();
    }

    private void read(EventLog.Cursor cursor) throws SQLException, IOException, InterruptedException {
        // To leave in the middle of what cannot be rolled back would put it in doubt.
        while (!left && (!stopping.getAsBoolean() || nonAtomicWriter.hasWrittenForGood())) {
            Event event = cursor.poll();
            if (event != null) {
                acceptAt(event);
            } else if (cursor.ended()) {
                requireWholeTransaction();
                if (idle()) {
                    merger.atEndOfLog();
                }
                return;
            } else if (stopping.getAsBoolean()) {
                return;
            } else if (idle()) {
                long start = System.nanoTime();
                cursor.await(STOP_CHECK);
                pausedNanos += System.nanoTime() - start;
            }
        }
    }

    /** Returns false if the stage has come to the end that it was given. */
    private boolean idle() throws SQLException, IOException {
        atGate.settle();
        left = !tracker.inTransaction() && !gate.idle(atGate);
        // While paused, the target may be down for maintenance.
        if (!gate.isPaused()) {
            committer.idle();
            if (!tracker.inTransaction()) {
                merger.betweenTransactions();
            }
        }
        return !left;
    }

    private void requireWholeTransaction() {
        if (tracker.inTransaction() && treatment != Treatment.SKIP) {
            throw new StopException(
                            "The log ends inside a transaction, of which nothing was applied.",
                            "Apply the whole file once it is complete, with any that continue it. All before this"
                                    + " transaction is on the target and will be skipped.")
                    .at(place());
        }
    }

    private void acceptAt(Event event) throws SQLException, IOException, InterruptedException {
        try {
            accept(event);
        } catch (StopException e) {
            throw e.at(place(event));
        } catch (SQLException e) {
            throw TargetErrors.stop("Applying a transaction", e).at(place(event));
        }
    }

    private String place() {
        Gtid gtid = tracker.gtid();
        return tracker.file() + ":" + tracker.offset() + (gtid == null ? "" : ", transaction " + gtid);
    }

    private String place(Event event) {
        return "the event that ends at " + place() + " (" + event.location() + ")";
    }

    private void accept(Event event) throws SQLException, IOException, InterruptedException {
        boolean wasOpen = tracker.inTransaction();
        TransactionTracker.Part part = tracker.accept(event);
        if (part == TransactionTracker.Part.OUTSIDE) {
            acceptOutside(event);
            return;
        }
        if (part.starts()) {
            if (wasOpen) {
                dropOpenTransaction();
            }
            begin(event);
        }
        if (treatment == Treatment.APPLY) {
            dispatcher.accept(event);
        } else if (treatment == Treatment.DISCARD) {
            discarder.accept(event);
        }
        if (part.ends() && treatment != Treatment.SKIP) {
            end(event);
        }
        if (part.ends() && !left) {
            atGate.passed(event);
        }
    }

    private void acceptOutside(Event event) throws SQLException {
        if (event.type() == EventType.FORMAT_DESCRIPTION) {
            acceptedPosition.enterFile(event);
            if (event.format().serverStarted() && !event.hasFlag(Event.FLAG_RELAY_LOG | Event.FLAG_ARTIFICIAL)) {
                sourceRestarted = true;
                tracker.abandon();
                dropOpenTransaction();
            }
        } else if (event.type() == EventType.ROTATE && !tracker.inTransaction()) {
            committer.rotate(event, tracker.file(), tracker.offset());
        } else if (event.hasFlag(Event.FLAG_IGNORABLE) && event.type() != EventType.PREVIOUS_GTIDS) {
            SpecialEvents.requireIgnorable(event);
        }
    }

    /** The source never finished it, or sends it again. */
    private void dropOpenTransaction() throws SQLException {
        committer.abandon();
        nonAtomicWriter.afterTransaction();
        merger.afterTransaction();
    }

    private void begin(Event event) throws SQLException, IOException, InterruptedException {
        Gtid gtid = tracker.gtid();
        boolean restarted = sourceRestarted && acceptedPosition.isOtherFile(event.format());
        sourceRestarted = false;
        if (acceptedPosition.covers(gtid, tracker.file(), tracker.offset(), event.format())) {
            treatment = Treatment.SKIP;
            return;
        }
        TransactionGate.Admission admission =
                bookmarked && gate.isOpen() ? TransactionGate.Admission.APPLY : admit(event);
        if (admission == TransactionGate.Admission.LEAVE) {
            treatment = Treatment.SKIP;
            left = true;
            return;
        }
        merger.betweenTransactions();
        if (restarted) {
            committer.settle();
            context.temporaryTables()
                    .dropAll(context.channelTarget().writerConnections().main());
            origins.forgetThreads();
        }
        if (committer.isEmpty()) {
            context.plans().clearIfStale(pausedNanos);
        }
        pausedNanos = 0;
        treatment = targetGtids.hasAlready(gtid) ? Treatment.RECORD : Treatment.APPLY;
        committer.begin(treatment == Treatment.APPLY && context.options().preserveGtids() ? gtid : null);

        dispatcher.startTransaction(tracker.originalVersion(event));
        merger.holder().startTransaction(event);
        context.appliedCounts().startTransaction();
        if (admission == TransactionGate.Admission.DISCARD) {
            treatment = Treatment.DISCARD;
            discarder.start(TransactionStart.of(tracker, event));
        }
    }

    private TransactionGate.Admission admit(Event first) throws IOException, InterruptedException {
        TransactionStart next = TransactionStart.of(tracker, first);
        if (!bookmarked) {
            context.appliedCounts().reach(Bookmark.before(first, next.file(), next.offset()));
            bookmarked = true;
        }
        long start = System.nanoTime();
        atGate.first = first;
        TransactionGate.Admission admission = gate.admit(next, atGate);
        pausedNanos += System.nanoTime() - start;
        return admission;
    }

    private void end(Event event) throws SQLException {
        boolean quiet = treatment == Treatment.RECORD || origins.isMarked();
        if (!quiet || committer.hasSteps()) {
            nonAtomicWriter.forgetAnswer();
        }
        committer.end(new TransactionEnd(
                tracker.gtid(),
                tracker.file(),
                tracker.offset(),
                event,
                new SourceSessions(context.temporaryTables().open(), origins.claims()),
                quiet));
        context.temporaryTables().afterTransaction();
        nonAtomicWriter.afterTransaction();
        merger.afterTransaction();
        if (!gate.allowsBatching()) {
            committer.settle();
        }
    }

    @Override
    public void close() throws IOException {
        try (lookahead;
                dispatcher) {
            committer.close();
            merger.holder().close();
        }
    }

    /** This attempt, as the gate sees it. */
    private final class AtGate implements TransactionGate.Reader {
        private @Nullable Event first;
        private @Nullable Event last;
        private String file = "";
        private long offset;

        /** Notes the last event of a transaction. */
        void passed(Event event) {
            last = event;
            file = tracker.file();
            offset = tracker.offset();
        }

        @Override
        public GtidSet done() {
            return acceptedPosition.gtids();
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
            if (last != null) {
                context.appliedCounts().reach(Bookmark.after(last, file, offset));
            }
        }
    }
}
