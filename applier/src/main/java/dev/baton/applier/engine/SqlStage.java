package dev.baton.applier.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.engine.pace.TransactionGate;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.history.SourceCatalog;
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
public final class SqlStage implements AutoCloseable {
    /** Where a channel stands on the target, and whose log that is a place in. */
    public record Resume(SourceIdentity source, Position position) {}

    private final CountDownLatch stop = new CountDownLatch(1);
    private final Ownership ownership = new Ownership(this::isStopping);
    private final Retries retries;

    private final BatchLimits limits;

    /** Replaced by {@link #reconnect}. */
    private volatile ApplyContext context;

    /** That of the present run. */
    private TransactionGate gate;

    private volatile @Nullable Commit lastCommit;
    private boolean closed;

    private SqlStage(
            ChannelTarget channelTarget, TempFolder spool, ApplierControl applierControl, AppliedCounts appliedCounts) {
        context = ApplyContext.of(channelTarget, new TemporaryTables(), spool, appliedCounts, applierControl.clock());
        gate = new TransactionGate(applierControl, this::isStopping);
        limits = BatchLimits.forTarget(channelTarget.target().facts().maxBinlogCacheSize());
        retries = new Retries(channelTarget.options().channel(), stop, applierControl.clock());
    }

    /**
     * Connects, checks that the options can work there, and creates the {@code baton} schema if it is missing.
     *
     * @param applierControl is obeyed between transactions
     * @param appliedCounts is told of each commit
     */
    public static SqlStage connect(
            ServerAddress target, ApplierOptions options, ApplierControl applierControl, AppliedCounts appliedCounts) {
        TempFolder spool = new TempFolder();
        try {
            return new SqlStage(
                    ChannelTarget.open(target, options, spool.folder()), spool, applierControl, appliedCounts);
        } catch (SQLException e) {
            throw TargetErrors.stop("Setting up at " + target, e);
        }
    }

    /** Empty for a new channel. */
    public Optional<Resume> resumePoint() {
        try {
            return Optional.ofNullable(channelTarget()
                            .store()
                            .peek(channelTarget().writerConnections().main()))
                    .map(checkpoint -> new Resume(checkpoint.source(), checkpoint.position()));
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the checkpoint", e);
        }
    }

    public Clock clock() {
        return context.clock();
    }

    /** Without this, the source's definitions are known only from the DDL and the metadata in the log. */
    public void useCatalog(SourceCatalog catalog) {
        context.history().useCatalog(catalog);
    }

    public Shards shards() {
        return context.shards();
    }

    /**
     * The answer to {@link Reconnected}: forgets all about the target, and connects anew as soon as that can be done.
     * Returns false if {@link #stop} has been called.
     *
     * @param readAgain reads what else the caller believes about the target, and is repeated after a transient error
     */
    public boolean reconnect(Runnable readAgain) {
        guarded(() -> retrying(() -> {
            renew();
            readAgain.run();
        }));
        return !isStopping();
    }

    private void renew() throws SQLException {
        ChannelTarget former = channelTarget();
        former.writerConnections().close();
        boolean owned = ownership.taken() != null;
        if (owned) {
            former.store().requirePresent(former.target());
        }
        ChannelTarget next = ChannelTarget.open(
                former.target().address(), former.options(), context.folder().folder());
        try {
            if (owned) {
                context.appliedCounts().restartAt(ownership.resume(former, next));
            }
        } catch (SQLException | RuntimeException e) {
            next.close();
            throw e;
        }
        context = context.on(next);
        former.close();
    }

    /** Whether {@link #reconnect} has found the channel elsewhere than where the operator's answer was given. */
    public boolean hasAnswerLapsed() {
        return ownership.hasAnswerLapsed();
    }

    /** For after work that has not moved the checkpoint, so that a backup from before it is known as an older one. */
    public void raiseCheckpoint() {
        guarded(() -> retrying(() -> ownership.raise(channelTarget())));
    }

    /**
     * Takes the channel over, unless this stage has already, and then does something else on the target. That is
     * repeated after a transient error. Returns false if {@link #stop} has been called.
     */
    public boolean ownAnd(EventLog log, Runnable action) {
        guarded(() -> {
            takeOverOnce(log);
            retrying(action::run);
        });
        return !isStopping();
    }

    /**
     * Takes the channel over and applies the log until it ends, the control ends it, or {@link #stop} is called, for
     * which it returns false.
     *
     * @param inDoubt the operator's answer about the next transaction
     * @throws StopException with all before the transaction at fault committed
     * @throws Reconnected after a lost connection, as do the other methods that use the target
     */
    public boolean runThrough(
            EventFilter eventFilter, ApplierControl control, EventLog log, ApplierOptions.InDoubt inDoubt) {
        gate = new TransactionGate(control, this::isStopping);
        guarded(() -> {
            takeOverOnce(log);
            boolean done = false;
            while (!done && !isStopping()) {
                done = applyOnce(log, eventFilter, inDoubt);
            }
        });
        return !isStopping();
    }

    /** Takes the channel over, unless this stage has already. Null if {@link #stop} was called before that. */
    public @Nullable Checkpoint own(EventLog log) {
        guarded(() -> takeOverOnce(log));
        return ownership.taken();
    }

    public ChannelTarget channelTarget() {
        return context.channelTarget();
    }

    @FunctionalInterface
    private interface Work {
        void run() throws SQLException, IOException, InterruptedException;
    }

    private void takeOverOnce(EventLog log) throws SQLException, IOException, InterruptedException {
        if (ownership.taken() == null) {
            retrying(() -> ownership.takeOver(channelTarget(), log));
            context.appliedCounts().restartAt(requireNonNull(ownership.taken()));
        }
    }

    private void guarded(Work work) {
        try {
            work.run();
        } catch (CancellationException e) {
            channelTarget().writerConnections().rollback();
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

    private void retrying(Work work) throws SQLException, IOException, InterruptedException {
        while (true) {
            try {
                work.run();
                return;
            } catch (SQLException e) {
                if (!pausedAfterTransient(e)) {
                    throw e;
                }
            } catch (StopException e) {
                if (!pausedAfterTransient(e.getCause())) {
                    throw e;
                }
            }
        }
    }

    /** Applies from the target's checkpoint on. Returns false after a failure that calls for another try. */
    private boolean applyOnce(EventLog log, EventFilter eventFilter, ApplierOptions.InDoubt inDoubt)
            throws IOException, InterruptedException {
        try {
            Checkpoint checkpoint = ownership.reread(channelTarget());
            context.appliedCounts().restartAt(checkpoint);
            Commit last = lastCommit;
            Event lastEvent =
                    last != null && last.checkpoint().sequence() == checkpoint.sequence() ? last.lastEvent() : null;
            ApplierOptions.InDoubt answer = ownership.isAnswered(checkpoint) ? inDoubt : ApplierOptions.InDoubt.STOP;
            ApplyLoop.Start start =
                    new ApplyLoop.Start(checkpoint, lastEvent, log, answer, gate, eventFilter, limits, this::record);
            try (EventLog.Cursor cursor =
                            lastEvent == null ? log.open(checkpoint.position()) : log.openAfter(lastEvent);
                    ApplyLoop loop = new ApplyLoop(context, start, cursor, this::isStopping)) {
                loop.run();
            }
            return true;
        } catch (BatchFailure failure) {
            if (!pausedAfterTransient(failure.getCause()) && !limits.shrinkAfter(failure)) {
                throw ownership.takeoverOrElse(channelTarget(), failure.asStop());
            }
            if (failure.getCause() instanceof SQLException e && e.getErrorCode() == ErrorNumber.DEADLOCK) {
                // Batches of the same size could meet another channel's in the same way again and again.
                limits.shrinkAfter(failure);
            }
        } catch (StopException e) {
            if (!pausedAfterTransient(e.getCause()) && !shards().waitForShards(e, stop, context.clock())) {
                throw ownership.takeoverOrElse(channelTarget(), e);
            }
        } catch (SQLException e) {
            if (!pausedAfterTransient(e)) {
                throw TargetErrors.stop("Reading the checkpoint", e);
            }
        } catch (ReopenException e) {
            channelTarget().writerConnections().rollback();
            lastCommit = null;
        } catch (IOException e) {
            channelTarget().writerConnections().rollback();
            if (!retries.pauseIfFull(e, context.folder().folder())) {
                throw e;
            }
        }
        return false;
    }

    private boolean pausedAfterTransient(@Nullable Throwable cause) throws InterruptedException {
        channelTarget().writerConnections().rollback();
        if (!(cause instanceof SQLException e) || !TargetErrors.isTransient(e)) {
            return false;
        }
        gate.beforeRetry(e);
        if (shards().isOvertaken(e)) {
            retries.onProgress();
        }
        if (!retries.pauseAfter(e)) {
            throw TargetErrors.stop("Each of many tries to apply the next transaction", e);
        }
        return true;
    }

    private void record(Commit commit) {
        lastCommit = commit;
        if (commit.transactions() > 0) {
            retries.onProgress();
        }
        context.appliedCounts().confirm(commit.checkpoint());
    }

    /** Makes {@link #runThrough} return soon, with whole transactions committed. For any thread. */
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
        channelTarget().close();
        context.folder().close();
    }
}
