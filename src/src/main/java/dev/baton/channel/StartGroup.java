package dev.baton.channel;

import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.copy.source.CopyQuota;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Channels that start together. They share the target's connections, and wait for each other to register their shards. */
public final class StartGroup {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    final CopyQuota copyQuota;

    private final Set<String> missing = ConcurrentHashMap.newKeySet();
    private final CountDownLatch complete;
    private final Deadline deadline;

    public StartGroup(Set<String> channels, Clock clock) {
        this(channels, new CopyQuota(channels.size()), clock);
    }

    private StartGroup(Set<String> channels, CopyQuota copyQuota, Clock clock) {
        this.copyQuota = copyQuota;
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

    /** Also for a channel that has failed to start. */
    void registered(String channel) {
        if (missing.remove(channel)) {
            complete.countDown();
        }
    }

    /** Gives up on those that take too long. */
    void awaitRegistrations() {
        try {
            if (!complete.await(deadline.nanosLeft(), TimeUnit.NANOSECONDS)) {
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
