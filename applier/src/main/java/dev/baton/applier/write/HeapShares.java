package dev.baton.applier.write;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Divides the heap among the channels of a process. Equal shares of hundreds would hold only small batches, so a few
 * large ones are then kept for channels with a backlog.
 */
final class HeapShares {
    static final HeapShares OF_PROCESS = new HeapShares(Runtime.getRuntime().maxMemory());

    private static final int LARGE_SHARES = 2;
    private static final int HEAP_PER_LARGE_SHARE = 32;

    private final long heap;
    private final long large;
    private final AtomicInteger channels = new AtomicInteger();
    private final Semaphore freeLarge = new Semaphore(LARGE_SHARES);

    HeapShares(long heap) {
        this.heap = heap;
        large = heap / HEAP_PER_LARGE_SHARE;
    }

    Share join() {
        channels.incrementAndGet();
        return new Share();
    }

    /** One channel's. For one thread at a time. */
    final class Share implements AutoCloseable {
        private boolean isLarge;

        long bytes() {
            int count = channels.get();
            if (count <= HEAP_PER_LARGE_SHARE) {
                return heap / count;
            }
            return isLarge ? large : (heap - LARGE_SHARES * large) / count;
        }

        /** Takes a large share, if that is more and one is free. */
        void tryToGrow() {
            isLarge = isLarge || (bytes() < large && freeLarge.tryAcquire());
        }

        void shrink() {
            if (isLarge) {
                isLarge = false;
                freeLarge.release();
            }
        }

        @Override
        public void close() {
            shrink();
            channels.decrementAndGet();
        }
    }
}
