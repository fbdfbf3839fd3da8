package dev.baton.copy.source;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** Lets only as many copies run at once as the target has connections for, and as many large rows as the heap holds. */
public final class CopyQuota {
    /** The channel's lock, two writers and one for look-ups. */
    private static final int CONNECTIONS_PER_CHANNEL = 4;

    private static final int CONNECTIONS_PER_COPY_THREAD = 3;
    private static final int SPARE_CONNECTIONS = 8;
    private static final Duration POLL = Duration.ofMillis(200);

    /** A row is in so many buffers on its way: the driver's, its image, its event, and that in Base64. */
    private static final int COPIES_OF_A_ROW = 12;

    private static final int HEAP_MEGABYTES = (int) ((Runtime.getRuntime().maxMemory() / 2) >> 20);

    /** For its connections' buffers and a batch of ordinary rows. */
    private static final int MEGABYTES_PER_COPY_THREAD = 4;

    private final Semaphore megabytes = new Semaphore(HEAP_MEGABYTES);
    private int channels;
    private int copyConnections;

    public CopyQuota(int channels) {
        this.channels = channels;
    }

    /** For when channels have been added or removed. */
    public synchronized void setChannels(int count) {
        channels = count;
    }

    /** Waits until the target and the heap have room for one more copy, as they have for the first. False if the channel is to end. */
    synchronized boolean beginCopy(int threads, int maxConnections, BooleanSupplier cancelled)
            throws InterruptedException {
        int free = maxConnections - SPARE_CONNECTIONS - channels * CONNECTIONS_PER_CHANNEL;
        int inHeap = HEAP_MEGABYTES / MEGABYTES_PER_COPY_THREAD * CONNECTIONS_PER_COPY_THREAD;
        int room = Math.min(free, inHeap) - threads * CONNECTIONS_PER_COPY_THREAD;
        while (copyConnections > Math.max(0, room) && !cancelled.getAsBoolean()) {
            wait(POLL.toMillis());
        }
        boolean begins = !cancelled.getAsBoolean();
        copyConnections += begins ? threads * CONNECTIONS_PER_COPY_THREAD : 0;
        return begins;
    }

    /** What a chunk with a row of so many bytes takes of the heap. One that needs more than there is runs alone. */
    static int megabytesFor(long largestRow) {
        return (int) Math.min(HEAP_MEGABYTES, (largestRow * COPIES_OF_A_ROW) >> 20);
    }

    boolean tryReserve(int wanted) {
        return megabytes.tryAcquire(wanted);
    }

    void free(int reserved) {
        megabytes.release(reserved);
    }

    synchronized void endCopy(int threads) {
        copyConnections -= threads * CONNECTIONS_PER_COPY_THREAD;
        notifyAll();
    }
}
