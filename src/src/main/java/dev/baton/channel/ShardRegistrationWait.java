package dev.baton.channel;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Lets channels that start together wait until each has put its shards on record. */
final class ShardRegistrationWait {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Set<String> missing = ConcurrentHashMap.newKeySet();
    private final CountDownLatch complete;
    private final long deadline = System.nanoTime() + PATIENCE.toNanos();

    ShardRegistrationWait(Set<String> channels) {
        missing.addAll(channels);
        complete = new CountDownLatch(channels.size());
    }

    /** Also for a channel that has failed to start. */
    void answer(String channel) {
        if (missing.remove(channel)) {
            complete.countDown();
        }
    }

    /** Gives up on those that take too long. */
    void await() {
        try {
            if (!complete.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                Set.copyOf(missing).forEach(this::giveUp);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private void giveUp(String channel) {
        LoggerFactory.getLogger(ShardRegistrationWait.class)
                .warn("Channel {} is slow to start. The others go on without it.", channel);
        answer(channel);
    }
}
