package dev.baton.copy.source;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Lets only as many first copies run at once as the target has connections for. */
public final class CopyQuota {
    /** The channel's lock, two writers and one for look-ups. */
    private static final int CONNECTIONS_PER_CHANNEL = 4;

    private static final int CONNECTIONS_PER_COPY_THREAD = 3;
    private static final int SPARE_CONNECTIONS = 8;
    private static final Duration POLL = Duration.ofMillis(200);

    private final int channels;
    private int copyConnections;

    public CopyQuota(int channels) {
        this.channels = channels;
    }

    /** Waits until the target has room for one more copy, which it always has for one. False if the channel is to end. */
    synchronized boolean beginCopy(int threads, int maxConnections, BooleanSupplier cancelled)
            throws InterruptedException {
        int room = maxConnections
                - SPARE_CONNECTIONS
                - channels * CONNECTIONS_PER_CHANNEL
                - threads * CONNECTIONS_PER_COPY_THREAD;
        while (copyConnections > Math.max(0, room) && !cancelled.getAsBoolean()) {
            wait(POLL.toMillis());
        }
        boolean begins = !cancelled.getAsBoolean();
        copyConnections += begins ? threads * CONNECTIONS_PER_COPY_THREAD : 0;
        return begins;
    }

    synchronized void endCopy(int threads) {
        copyConnections -= threads * CONNECTIONS_PER_COPY_THREAD;
        notifyAll();
    }
}
