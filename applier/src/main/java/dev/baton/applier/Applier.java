package dev.baton.applier;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.checkpoint.Checkpoint;
import dev.baton.applier.checkpoint.Reconnected;
import dev.baton.applier.commit.BatchFailure;
import dev.baton.applier.commit.BatchLimits;
import dev.baton.applier.commit.Commit;
import dev.baton.applier.commit.Destination;
import dev.baton.applier.commit.Ledger;
import dev.baton.applier.connection.ServerAddress;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.lane.Lane;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.pace.Gate;
import dev.baton.applier.pace.Steering;
import dev.baton.applier.replay.Attempt;
import dev.baton.applier.replay.Context;
import dev.baton.applier.replay.Plans;
import dev.baton.applier.replay.Sieve;
import dev.baton.applier.replay.SourceCheck;
import dev.baton.applier.replay.Spool;
import dev.baton.applier.replay.TemporaryTables;
import dev.baton.applier.target.TargetErrors;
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
    private final Steering steering;

    private final BatchLimits limits;

    /** Both are replaced by {@link #reconnect}. */
    private volatile Context context;

    private volatile Destination destination;

    /** That of the present run. */
    private Gate gate;

    private volatile @Nullable Commit lastCommit;
    private @Nullable Checkpoint owned;

    /** The operator's answer is about the checkpoint with this sequence number, and no later one. */
    private long answeredSequence;

    private boolean answerLapsed;
    private boolean closed;

    private Applier(Destination destination, Spool spool, Steering steering, Ledger ledger) {
        this.destination = destination;
        context = new Context(destination, new Plans(destination), new TemporaryTables(), spool, ledger);
        this.steering = steering;
        gate = new Gate(steering, this::isStopping);
        limits = new BatchLimits(destination.options().preserveGtids());
        retries = new Retries(destination.options().channel(), stop);
    }

    /**
     * Connects, checks that the options can work there, and creates the {@code baton} schema if it is missing.
     *
     * @param steering is obeyed between transactions
     * @param ledger is told of each commit
     */
    public static Applier connect(ServerAddress target, ApplierOptions options, Steering steering, Ledger ledger) {
        Spool spool = new Spool();
        try {
            return new Applier(Destination.open(target, options, spool.folder()), spool, steering, ledger);
        } catch (SQLException e) {
            throw TargetErrors.stop("Setting up at " + target, e);
        }
    }

    /** Empty for a new channel. */
    public Optional<Resume> resumePoint() {
        try {
            return Optional.ofNullable(
                            destination.store().peek(destination.lanes().main()))
                    .map(checkpoint -> new Resume(checkpoint.source(), checkpoint.position()));
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the checkpoint", e);
        }
    }

    public Shards shards() {
        return context.plans().shards();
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
                runThrough(Sieve.OPEN, steering, log, inDoubt);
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
        destination.lanes().close();
        if (owned != null) {
            destination.store().requirePresent(destination.target());
        }
        Destination next = Destination.open(
                destination.target().address(),
                destination.options(),
                context.spool().folder());
        try {
            if (owned != null) {
                lock(next);
                Checkpoint found =
                        next.store().resume(destination.store(), next.lanes().main(), owned.epoch());
                next.store().unlock(next.lanes().main());
                answerLapsed = found.sequence() != answeredSequence;
                context.ledger().restartAt(found);
            }
        } catch (SQLException | RuntimeException e) {
            next.close();
            throw e;
        }
        Destination former = destination;
        destination = next;
        context = new Context(next, new Plans(next), context.temporaryTables(), context.spool(), context.ledger());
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
                destination.store().requireConnected();
                long raised = destination
                        .store()
                        .raise(destination.lanes().main(), owned.epoch())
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
    public boolean runThrough(Sieve sieve, Steering orders, EventLog log, ApplierOptions.InDoubt inDoubt) {
        gate = new Gate(orders, this::isStopping);
        run(new Course(log, sieve, inDoubt));
        return !isStopping();
    }

    /** Takes the channel over, unless this applier has already. Null if {@link #stop} was called before that. */
    public @Nullable Checkpoint own(EventLog log) {
        guarded(() -> takeOverOnce(log));
        return owned;
    }

    public Destination destination() {
        return destination;
    }

    private record Course(EventLog log, Sieve sieve, ApplierOptions.InDoubt inDoubt) {}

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
            context.ledger().restartAt(owned);
        }
        return owned;
    }

    private void guarded(Work work) {
        try {
            work.run();
        } catch (CancellationException e) {
            destination.lanes().rollback();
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
        lock(destination);
        Lane lane = destination.lanes().main();
        Checkpoint known = destination.store().peek(lane);
        SourceCheck.verifyStart(destination.options().channel(), known, log);
        Checkpoint ifNew = known != null ? known : Checkpoint.atStartOf(log);
        Checkpoint taken = destination.store().takeOver(lane, ifNew);
        destination.store().unlock(lane);
        return taken;
    }

    private void lock(Destination at) throws SQLException {
        at.store().requireConnected();
        if (!at.store().lock(at.lanes().main(), this::isStopping)) {
            throw new CancellationException();
        }
    }

    /** Returns false if another attempt is to follow. */
    private boolean attempt(Course course, Checkpoint first) throws IOException, InterruptedException {
        EventLog log = course.log;
        try {
            Attempt.Start start = recover(course, first);
            Event lastEvent = start.lastEvent();
            try (EventLog.Cursor cursor =
                            lastEvent == null ? log.open(start.checkpoint().position()) : log.openAfter(lastEvent);
                    Attempt attempt = new Attempt(context, start, this::isStopping)) {
                attempt.run(cursor);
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
            destination.lanes().rollback();
            lastCommit = null;
        } catch (IOException e) {
            destination.lanes().rollback();
            if (!retries.pauseIfFull(e, context.spool().folder())) {
                throw e;
            }
        }
        return false;
    }

    /** A process that has been replaced trips over its successor's work. The takeover is then the cause to report. */
    private StopException ownerOrElse(Checkpoint first, StopException stop) {
        try {
            destination.store().requireAsWritten(destination.lanes().main(), first.epoch());
        } catch (SQLException e) {
            stop.addSuppressed(e);
        }
        return stop;
    }

    private boolean pausedAfterPassing(@Nullable Throwable cause) throws InterruptedException {
        destination.lanes().rollback();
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

    private Attempt.Start recover(Course course, Checkpoint first) throws SQLException {
        lock(destination);
        Lane lane = destination.lanes().main();
        Checkpoint checkpoint = destination.store().reread(lane, first.epoch());
        destination.store().unlock(lane);
        context.ledger().restartAt(checkpoint);
        Commit last = lastCommit;
        boolean known = last != null && last.checkpoint().sequence() == checkpoint.sequence();

        boolean answered = checkpoint.sequence() == answeredSequence;
        return new Attempt.Start(
                checkpoint,
                last != null && known ? last.lastEvent() : null,
                course.log,
                answered ? course.inDoubt : ApplierOptions.InDoubt.STOP,
                gate,
                course.sieve,
                limits,
                this::record);
    }

    private void record(Commit commit) {
        lastCommit = commit;
        if (commit.transactions() > 0) {
            retries.onProgress();
        }
        context.ledger().confirm(commit.checkpoint());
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
        destination.close();
        context.spool().close();
    }
}
