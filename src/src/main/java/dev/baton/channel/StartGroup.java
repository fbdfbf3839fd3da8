package dev.baton.channel;

import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.copy.source.CopyQuota;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** Channels that start together. They share the target's connections, and wait for each other to register their shards. */
public final class StartGroup {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** A start takes CPU, above all for its logins. With hundreds at once, those would time out. */
    private static final int STARTS_AT_ONCE = 16;

    /** A start that takes longer is probably waiting for a server, and lets the next begin. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(5);

    private static final Duration LEAVING_CHECK = Duration.ofMillis(500);

    final CopyQuota copyQuota;

    private final Set<String> missing = ConcurrentHashMap.newKeySet();
    private final CountDownLatch complete;
    private final Semaphore freeTurns = new Semaphore(STARTS_AT_ONCE);
    private final Clock clock;
    private volatile Deadline deadline;

    public StartGroup(Set<String> channels, Clock clock) {
        this(channels, new CopyQuota(channels.size()), clock);
    }

    private StartGroup(Set<String> channels, CopyQuota copyQuota, Clock clock) {
        this.copyQuota = copyQuota;
        this.clock = clock;
        missing.addAll(channels);
        complete = new CountDownLatch(channels.size());
        deadline = new Deadline(clock, TIMEOUT);
    }

    /**
     * A group that starts later in the same process, and so shares the heap and the connections with this one.
     *
     * @param total how many channels the process has from now on
     */
    public StartGroup next(Set<String> channels, int total, Clock clock) {
        copyQuota.setChannels(total);
        return new StartGroup(channels, copyQuota, clock);
    }

    /** Waits until a channel may start, or is to end. The caller completes the result when its start is over. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    CompletableFuture<Boolean> awaitTurn(BooleanSupplier leaving) throws InterruptedException {
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        while (!leaving.getAsBoolean()) {
            if (freeTurns.tryAcquire(LEAVING_CHECK.toMillis(), TimeUnit.MILLISECONDS)) {
                turn.completeOnTimeout(false, LONGEST_TURN.toMillis(), TimeUnit.MILLISECONDS)
                        .thenRun(freeTurns::release);
                break;
            }
        }
        return turn;
    }

    /** Also for a channel that has failed to start. */
    void registered(String channel) {
        if (missing.remove(channel)) {
            deadline = new Deadline(clock, TIMEOUT);
            complete.countDown();
        }
    }

    /** Gives up on the rest once none has registered for a long time. */
    void awaitRegistrations() {
        try {
            while (!complete.await(deadline.nanosLeft(), TimeUnit.NANOSECONDS)) {
                if (deadline.nanosLeft() > 0) {
                    continue;
                }
                for (String channel : Set.copyOf(missing)) {
                    LoggerFactory.getLogger(StartGroup.class)
                            .warn("Channel {} is slow to start. The others go on without it.", channel);
                    registered(channel);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
