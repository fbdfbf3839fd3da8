package dev.baton.channel;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** The channels that one run starts together. They learn of each other's shards, and share the target's connections. */
public final class Company {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** A lease, two lanes and one for look-ups. */
    private static final int CONNECTIONS_PER_CHANNEL = 4;

    private static final int CONNECTIONS_PER_COPY_THREAD = 3;
    private static final int SPARE_CONNECTIONS = 8;
    private static final Duration POLL = Duration.ofMillis(200);

    private final int size;
    private int copyConnections;
    private final Set<String> missing = ConcurrentHashMap.newKeySet();
    private final CountDownLatch complete;
    private final long deadline = System.nanoTime() + PATIENCE.toNanos();

    public Company(Set<String> channels) {
        size = channels.size();
        missing.addAll(channels);
        complete = new CountDownLatch(channels.size());
    }

    /** Also for a channel that has failed to start. */
    void answer(String channel) {
        if (missing.remove(channel)) {
            complete.countDown();
        }
    }

    /** Waits until the target has room for one more copy, which it always has for one. False if the channel is to end. */
    synchronized boolean beginCopy(int threads, int maxConnections, BooleanSupplier dismissed)
            throws InterruptedException {
        int room = maxConnections
                - SPARE_CONNECTIONS
                - size * CONNECTIONS_PER_CHANNEL
                - threads * CONNECTIONS_PER_COPY_THREAD;
        while (threads > 0 && copyConnections > Math.max(0, room) && !dismissed.getAsBoolean()) {
            wait(POLL.toMillis());
        }
        boolean begins = !dismissed.getAsBoolean();
        copyConnections += begins ? threads * CONNECTIONS_PER_COPY_THREAD : 0;
        return begins;
    }

    synchronized void endCopy(int threads) {
        copyConnections -= threads * CONNECTIONS_PER_COPY_THREAD;
        notifyAll();
    }

    /** Waits, for a limited time, until each has put its tables on record. */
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
        LoggerFactory.getLogger(Company.class)
                .warn("Channel {} is slow to start. The others go on without it.", channel);
        answer(channel);
    }
}
