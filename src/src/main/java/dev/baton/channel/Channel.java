package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.support.Threads;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.applier.write.checkpoint.ChannelTakenOver;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.config.UsageException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * One channel in this process, to start, pause, observe and end from any thread. It has a thread for its work and one
 * for its controls and status, and shares neither, so it cannot hold up another channel. It writes to the target only
 * with the {@link ChannelLock}. A standby waits for that lock, and waits again when another baton has taken over.
 */
public final class Channel {
    /** Under which its threads, and those that they start, have its name in the logging context. */
    public static final String LOG_KEY = "channel";

    private static final Logger LOG = LoggerFactory.getLogger(Channel.class);

    final ChannelPlan plan;
    final StageOutcomes outcomes;
    final Clock clock;

    private final boolean standby;
    private final StateMachine machine;
    private final CutoverWatch cutoverWatch = new CutoverWatch(this);
    private final Function<Channel, Job> newJob;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile @Nullable Job job;
    private volatile @Nullable RuntimeException failure;
    private volatile long refreshedNanos;
    private volatile boolean waitsForLock;
    private @Nullable ChannelLock lock;

    private Channel(
            ChannelPlan plan, StageOutcomes outcomes, Clock clock, Function<Channel, Job> newJob, boolean wasRunning) {
        this.plan = plan;
        this.outcomes = outcomes;
        this.clock = clock;
        this.newJob = newJob;
        refreshedNanos = clock.nanos();
        standby = plan.apply() != null && plan.apply().standby();
        waitsForLock = standby && !wasRunning;
        machine = new StateMachine(waitsForLock ? ChannelState.STANDING_BY : ChannelState.STARTING);
    }

    public static Channel start(ChannelPlan plan, StageOutcomes outcomes, Clock clock) {
        return start(plan, outcomes, clock, plan.relayDir() == null ? FilesJob::new : RelayJob::new);
    }

    /**
     * Starts a channel that this process has just run with other options. It does not stand by first, since another
     * standby would then take it over with the old ones.
     */
    public static Channel restart(ChannelPlan plan, StageOutcomes outcomes, Clock clock) {
        return new Channel(plan, outcomes, clock, RelayJob::new, true).startThreads();
    }

    static Channel start(ChannelPlan plan, StageOutcomes outcomes, Clock clock, Function<Channel, Job> newJob) {
        return new Channel(plan, outcomes, clock, newJob, false).startThreads();
    }

    private Channel startThreads() {
        new Thread(this::work, plan.name()).start();
        Threads.startDaemon(plan.name() + "-status", this::refreshUntilEnded);
        return this;
    }

    public ChannelPlan plan() {
        return plan;
    }

    /** Never blocks. */
    public ChannelState state() {
        Job current = job;
        ChannelState own = machine.state();
        // Between the end of its stages and its own, it still has the lock.
        return own != ChannelState.STARTING || current == null
                ? own
                : ChannelState.ofStages(Stream.of(current.state(), ChannelState.ENDING));
    }

    /** Positions, lag and errors, from the relay folder. */
    public ChannelStatus status() throws IOException {
        return ChannelStatus.read(Objects.requireNonNull(plan.relayDir()), plan.name(), clock);
    }

    /** How long ago it last brought its status up to date, which it does each {@link PollInterval} unless it hangs. */
    public Duration statusAge() {
        return ended.isDone() ? Duration.ZERO : Duration.ofNanos(clock.nanos() - refreshedNanos);
    }

    /** What has ended the whole channel, if anything has. A stage that waits to be resumed is in the status. */
    public @Nullable RuntimeException failure() {
        return failure;
    }

    /** Does what a command does, as in {@code control(now -> now.pause(stages))}. The stages obey a moment later. */
    public Controls control(UnaryOperator<Controls> change) throws IOException {
        return new ControlFile(OwnerOnly.folder(plan.folder())).update(clock, change);
    }

    /** Never blocks. The channel commits what it has begun, and ends. */
    public void end() {
        machine.moveTo(ChannelState.ENDING);
    }

    /** For a channel that has ended and is not to run on. Its time would otherwise pass for a growing lag. */
    public void leaveHeartbeatTable() throws SQLException {
        ApplyPlan apply = plan.apply();
        if (apply != null && apply.heartbeatTable() != null) {
            try (Connection target = apply.target().connectWithTimeout()) {
                target.setAutoCommit(false);
                HeartbeatTable.forget(target, plan.name());
                target.commit();
            }
        }
    }

    /** Completes when it has given up its files and connections: exceptionally, if the whole channel has failed. */
    public CompletableFuture<Void> ended() {
        return ended.copy();
    }

    private void work() {
        MDC.put(LOG_KEY, plan.name());
        PollInterval.onStart();
        try {
            do {
                runOnce();
            } while (machine.state() == ChannelState.STANDING_BY);
        } catch (UsageException e) {
            failure = e;
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            failure = report(e);
        }
        plan.group().registered(plan.name());
        PollInterval.onEnd();
        machine.moveTo(ChannelState.ENDED);
        if (failure == null) {
            ended.complete(null);
        } else {
            ended.completeExceptionally(failure);
        }
    }

    private void runOnce() throws IOException, InterruptedException {
        try {
            if (waitsForLock) {
                LOG.info("Channel {} stands by until no other baton runs it.", plan.name());
            }
            ChannelLock taken = lock();
            if ((taken == null || taken.awaitTurn()) && machine.moveTo(ChannelState.STARTING)) {
                cutoverWatch.lookAtFolder(CutoverWatch::refuseAfterCutover);
                plan.check().run();
                Job next = newJob.apply(this);
                job = next;
                next.run();
            }
        } catch (StopException e) {
            if (!standsByAfter(e)) {
                throw e;
            }
        } finally {
            unlock();
            job = null;
            waitsForLock = standby;
        }
    }

    private void refreshUntilEnded() {
        MDC.put(LOG_KEY, plan.name());
        for (ChannelState seen = machine.state(); seen != ChannelState.ENDED; seen = machine.state()) {
            try {
                refresh(seen);
                refreshedNanos = clock.nanos();
                machine.awaitChange(seen, PollInterval.get());
            } catch (InterruptedException e) {
                end();
            }
        }
    }

    private void refresh(ChannelState seen) {
        Job current = job;
        try {
            if (current != null) {
                if (isLeaving()) {
                    current.end();
                }
                current.refresh();
                cutoverWatch.lookAtFolder(cutoverWatch::obey);
            } else if (seen == ChannelState.ENDING) {
                // Wakes a standby.
                unlock();
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    /** For a failure outside the channel's own thread. It is reported before the channel can end. */
    void fail(Throwable cause) {
        if (machine.state().canBecome(ChannelState.ENDING)) {
            failure = report(cause);
            end();
        }
    }

    private StopException report(Throwable failure) {
        StopException stop = StageOutcomes.asStop(failure);
        outcomes.stopped(plan.name(), "Channel " + plan.name(), stop, "");
        return stop;
    }

    /** Whether the present job is to end. */
    boolean isLeaving() {
        return machine.state() != ChannelState.STARTING;
    }

    /** If another baton has taken over, frees the lock for it. Returns true if a standby thereby deals with the stop. */
    boolean standsByAfter(StopException stop) {
        if (!ChannelTakenOver.explains(stop)) {
            return false;
        }
        unlock();
        if (standby && machine.moveTo(ChannelState.STANDING_BY)) {
            LOG.warn("Another baton has taken over channel {}.", plan.name());
        }
        return standby;
    }

    /** Null for a channel that only fetches. A stage that is resumed after a takeover calls it again. */
    synchronized @Nullable ChannelLock lock() {
        ApplyPlan apply = plan.apply();
        if (lock == null && apply != null) {
            lock = ChannelLock.start(apply.target(), plan.name(), waitsForLock, lockWork(apply), clock);
        }
        return lock;
    }

    private synchronized void unlock() {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }

    private ChannelLock.PeriodicTask lockWork(ApplyPlan apply) {
        ControlExchange controls = plan.relayDir() == null ? null : new ControlExchange(apply, plan.folder());
        return new ChannelLock.PeriodicTask() {
            @Override
            public void run(Connection target) {
                if (controls == null) {
                    cutoverWatch.lookAtTarget(target);
                } else {
                    controls.run(target).ifPresent(cutoverWatch::obey);
                }
                Optional.ofNullable(job).ifPresent(current -> current.useTarget(target));
            }

            @Override
            public void miss(SQLException cause) {
                if (controls != null) {
                    controls.miss(cause);
                }
            }

            @Override
            public Duration interval() {
                return PollInterval.get();
            }
        };
    }
}
