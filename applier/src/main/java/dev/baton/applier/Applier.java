package dev.baton.applier;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.engine.ApplyContext;
import dev.baton.applier.engine.ApplyLoop;
import dev.baton.applier.engine.Retries;
import dev.baton.applier.engine.SourceCheck;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.engine.pace.TransactionGate;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.TempFolder;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.BatchFailure;
import dev.baton.applier.write.BatchLimits;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.Commit;
import dev.baton.applier.write.TemporaryTables;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.Reconnected;
import dev.baton.applier.write.connection.WriterConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The SQL stage of one channel. After any error it reads the checkpoint on the target again and goes on from there, so
 * it never has to know whether a commit arrived. After a lost connection it reads all else about the target again too.
 */
public final class Applier implements AutoCloseable {
    /** Where a channel stands on the target, and whose log that is a place in. */
    public record Resume(SourceIdentity source, Position position) {}

    private final CountDownLatch stop = new CountDownLatch(1);
    private final Retries retries;
    private final ApplierControl applierControl;

    private final BatchLimits limits;

    /** Both are replaced by {@link #reconnect}. */
    private volatile ApplyContext context;

    private volatile ChannelTarget channelTarget;

    /** That of the present run. */
    private TransactionGate gate;

    private volatile @Nullable Commit lastCommit;
    private @Nullable Checkpoint owned;

    /** The operator's answer is about the checkpoint with this sequence number, and no later one. */
    private long answeredSequence;

    private boolean answerLapsed;
    private boolean closed;

    private Applier(
            ChannelTarget channelTarget, TempFolder spool, ApplierControl applierControl, AppliedCounts appliedCounts) {
        this.channelTarget = channelTarget;
        context = ApplyContext.of(channelTarget, new TemporaryTables(), spool, appliedCounts, Clock.SYSTEM);
        this.applierControl = applierControl;
        gate = new TransactionGate(applierControl, this::isStopping);
        limits = new BatchLimits(channelTarget.options().preserveGtids());
        retries = new Retries(channelTarget.options().channel(), stop);
    }

    /**
     * Connects, checks that the options can work there, and creates the {@code baton} schema if it is missing.
     *
     * @param applierControl is obeyed between transactions
     * @param appliedCounts is told of each commit
     */
    public static Applier connect(
            ServerAddress target, ApplierOptions options, ApplierControl applierControl, AppliedCounts appliedCounts) {
        TempFolder spool = new TempFolder();
        try {
            return new Applier(
                    ChannelTarget.open(target, options, spool.folder()), spool, applierControl, appliedCounts);
        } catch (SQLException e) {
            throw TargetErrors.stop("Setting up at " + target, e);
        }
    }

    /** Empty for a new channel. */
    public Optional<Resume> resumePoint() {
        try {
            return Optional.ofNullable(channelTarget
                            .store()
                            .peek(channelTarget.writerConnections().main()))
                    .map(checkpoint -> new Resume(checkpoint.source(), checkpoint.position()));
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the checkpoint", e);
        }
    }

    public Shards shards() {
        return context.shards();
    }

    /**
     * Takes the channel over and applies the log until it ends, the steering ends it, or {@link #stop} is called.
     *
     * @param inDoubt the operator's answer about the next transaction
     * @throws StopException with all before the transaction at fault committed
     */
    public void run(EventLog log, ApplierOptions.InDoubt inDoubt) {
        do {
            try {
                runThrough(EventFilter.OPEN, applierControl, log, inDoubt);
                return;
            } catch (Reconnected e) {
                reconnect(() -> {});
            }
        } while (!isStopping());
    }

    /**
     * The answer to {@link Reconnected}: forgets all about the target, and connects anew as soon as that can be done.
     * Returns false if {@link #stop} has been called.
     *
     * @param readAgain reads what else the caller believes about the target, and is repeated after a passing error
     */
    public boolean reconnect(Runnable readAgain) {
        guarded(() -> patiently(() -> {
            renew();
            readAgain.run();
        }));
        return !isStopping();
    }

    private void renew() throws SQLException {
        channelTarget.writerConnections().close();
        if (owned != null) {
            channelTarget.store().requirePresent(channelTarget.target());
        }
        ChannelTarget next = ChannelTarget.open(
                channelTarget.target().address(),
                channelTarget.options(),
                context.folder().folder());
        try {
            if (owned != null) {
                lock(next);
                Checkpoint found = next.store()
                        .resume(channelTarget.store(), next.writerConnections().main(), owned.epoch());
                next.store().unlock(next.writerConnections().main());
                answerLapsed = found.sequence() != answeredSequence;
                context.appliedCounts().restartAt(found);
            }
        } catch (SQLException | RuntimeException e) {
            next.close();
            throw e;
        }
        ChannelTarget former = channelTarget;
        channelTarget = next;
        context = context.on(next);
        former.close();
    }

    /** Whether {@link #reconnect} has found the channel elsewhere than where the operator's answer was given. */
    public boolean hasAnswerLapsed() {
        return answerLapsed;
    }

    /** For after work that has not moved the checkpoint, so that a backup from before it is known as an older one. */
    public void raiseCheckpoint() {
        guarded(() -> patiently(() -> {
            if (owned != null) {
                channelTarget.store().requireConnected();
                long raised = channelTarget
                        .store()
                        .raise(channelTarget.writerConnections().main(), owned.epoch())
                        .sequence();
                answeredSequence = answeredSequence == raised - 1 ? raised : answeredSequence;
            }
        }));
    }

    /**
     * Takes the channel over, unless this applier has already, and then does something else on the target. That is
     * repeated after a passing error. Returns false if {@link #stop} has been called.
     */
    public boolean ownAnd(EventLog log, Runnable action) {
        guarded(() -> {
            takeOverOnce(log);
            patiently(action::run);
        });
        return !isStopping();
    }

    /**
     * Like {@link #run}, for a caller that knows more about the target, such as a copy. Returns false if {@link #stop}
     * has been called.
     *
     * @throws Reconnected after a lost connection, as do the other methods that use the target
     */
    public boolean runThrough(
            EventFilter eventFilter, ApplierControl applyControls, EventLog log, ApplierOptions.InDoubt inDoubt) {
        gate = new TransactionGate(applyControls, this::isStopping);
        run(new Course(log, eventFilter, inDoubt));
        return !isStopping();
    }

    /** Takes the channel over, unless this applier has already. Null if {@link #stop} was called before that. */
    public @Nullable Checkpoint own(EventLog log) {
        guarded(() -> takeOverOnce(log));
        return owned;
    }

    public ChannelTarget channelTarget() {
        return channelTarget;
    }

    private record Course(EventLog log, EventFilter eventFilter, ApplierOptions.InDoubt inDoubt) {}

    @FunctionalInterface
    private interface Work {
        void run() throws SQLException, IOException, InterruptedException;
    }

    private void run(Course course) {
        guarded(() -> {
            Checkpoint first = takeOverOnce(course.log);
            boolean done = false;
            while (!done && !isStopping()) {
                done = attempt(course, first);
            }
        });
    }

    private Checkpoint takeOverOnce(EventLog log) throws SQLException, IOException, InterruptedException {
        if (owned == null) {
            patiently(() -> owned = takeOver(log));
            answeredSequence = requireNonNull(owned).sequence();
            context.appliedCounts().restartAt(owned);
        }
        return owned;
    }

    private void guarded(Work work) {
        try {
            work.run();
        } catch (CancellationException e) {
            channelTarget.writerConnections().rollback();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (SQLException e) {
            throw TargetErrors.stop("Taking over the channel", e);
        } catch (IOException e) {
            throw new StopException(
                            ErrorNumber.RELAY_LOG_READ_FAILED,
                            "The log cannot be read further: " + e.getMessage() + ".",
                            "Every whole transaction before that is on the target. Get the file again, and run the"
                                    + " same command.")
                    .causedBy(e);
        }
    }

    private void patiently(Work work) throws SQLException, IOException, InterruptedException {
        while (true) {
            try {
                work.run();
                return;
            } catch (SQLException e) {
                if (!pausedAfterPassing(e)) {
                    throw e;
                }
            } catch (StopException e) {
                if (!pausedAfterPassing(e.getCause())) {
                    throw e;
                }
            }
        }
    }

    private Checkpoint takeOver(EventLog log) throws SQLException, IOException {
        lock(channelTarget);
        WriterConnection writerConnection = channelTarget.writerConnections().main();
        Checkpoint known = channelTarget.store().peek(writerConnection);
        SourceCheck.verifyStart(channelTarget.options().channel(), known, log);
        Checkpoint ifNew = known != null ? known : Checkpoint.atStartOf(log);
        Checkpoint taken = channelTarget.store().takeOver(writerConnection, ifNew);
        channelTarget.store().unlock(writerConnection);
        return taken;
    }

    private void lock(ChannelTarget at) throws SQLException {
        at.store().requireConnected();
        if (!at.store().lock(at.writerConnections().main(), this::isStopping)) {
            throw new CancellationException();
        }
    }

    /** Returns false if another attempt is to follow. */
    private boolean attempt(Course course, Checkpoint first) throws IOException, InterruptedException {
        EventLog log = course.log;
        try {
            ApplyLoop.Start start = recover(course, first);
            Event lastEvent = start.lastEvent();
            try (EventLog.Cursor cursor =
                            lastEvent == null ? log.open(start.checkpoint().position()) : log.openAfter(lastEvent);
                    ApplyLoop attempt = new ApplyLoop(context, start, cursor, this::isStopping)) {
                attempt.run();
            }
            return true;
        } catch (BatchFailure failure) {
            if (!pausedAfterPassing(failure.getCause()) && !limits.shrinkAfter(failure)) {
                throw ownerOrElse(first, failure.asStop());
            }
            if (failure.getCause() instanceof SQLException e && e.getErrorCode() == ErrorNumber.DEADLOCK) {
                // Batches of the same size could meet another channel's in the same way again and again.
                limits.shrinkAfter(failure);
            }
        } catch (StopException e) {
            if (!pausedAfterPassing(e.getCause()) && !shards().outwait(e, stop)) {
                throw ownerOrElse(first, e);
            }
        } catch (SQLException e) {
            if (!pausedAfterPassing(e)) {
                throw TargetErrors.stop("Reading the checkpoint", e);
            }
        } catch (ReopenException e) {
            channelTarget.writerConnections().rollback();
            lastCommit = null;
        } catch (IOException e) {
            channelTarget.writerConnections().rollback();
            if (!retries.pauseIfFull(e, context.folder().folder())) {
                throw e;
            }
        }
        return false;
    }

    /** A process that has been replaced trips over its successor's work. The takeover is then the cause to report. */
    private StopException ownerOrElse(Checkpoint first, StopException stop) {
        try {
            channelTarget
                    .store()
                    .requireAsWritten(channelTarget.writerConnections().main(), first.epoch());
        } catch (SQLException e) {
            stop.addSuppressed(e);
        }
        return stop;
    }

    private boolean pausedAfterPassing(@Nullable Throwable cause) throws InterruptedException {
        channelTarget.writerConnections().rollback();
        if (!(cause instanceof SQLException e) || !TargetErrors.isTransient(e)) {
            return false;
        }
        gate.beforeRetry();
        if (shards().isOvertaken(e)) {
            retries.onProgress();
        }
        if (!retries.pauseAfter(e)) {
            throw TargetErrors.stop("Each of many tries to apply the next transaction", e);
        }
        return true;
    }

    private ApplyLoop.Start recover(Course course, Checkpoint first) throws SQLException {
        lock(channelTarget);
        WriterConnection writerConnection = channelTarget.writerConnections().main();
        Checkpoint checkpoint = channelTarget.store().reread(writerConnection, first.epoch());
        channelTarget.store().unlock(writerConnection);
        context.appliedCounts().restartAt(checkpoint);
        Commit last = lastCommit;
        boolean known = last != null && last.checkpoint().sequence() == checkpoint.sequence();

        boolean answered = checkpoint.sequence() == answeredSequence;
        return new ApplyLoop.Start(
                checkpoint,
                last != null && known ? last.lastEvent() : null,
                course.log,
                answered ? course.inDoubt : ApplierOptions.InDoubt.STOP,
                gate,
                course.eventFilter,
                limits,
                this::record);
    }

    private void record(Commit commit) {
        lastCommit = commit;
        if (commit.transactions() > 0) {
            retries.onProgress();
        }
        context.appliedCounts().confirm(commit.checkpoint());
    }

    /** Makes {@link #run} return soon, with whole transactions committed. For any thread. */
    public void stop() {
        stop.countDown();
    }

    private boolean isStopping() {
        return stop.getCount() == 0;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            limits.close();
        }
        channelTarget.close();
        context.folder().close();
    }
}
