package dev.baton.applier.write;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How much goes into one batch. After a failure fewer transactions do, and fewer again, until the one at fault is
 * applied alone and event by event. So all before it commits, and the error names its event.
 */
public final class BatchLimits implements AutoCloseable {
    /** Worth handing to a target that has nothing to do. */
    private static final long SMALL = 256 << 10;

    private static final long LARGEST = 64 << 20;
    /** Three batches can be alive: two being written, and one being filled. */
    private static final int SHARE_OF_HEAP = 6;

    private static final int SHRINK = 4;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** Channels of one process share its heap. */
    private static final AtomicInteger CHANNELS = new AtomicInteger();

    private final long heap;
    private final int ceiling;
    private int maxTransactions;

    public BatchLimits(boolean oneAtATime) {
        this(oneAtATime, Runtime.getRuntime().maxMemory());
    }

    BatchLimits(boolean oneAtATime, long heap) {
        this.heap = heap;
        ceiling = oneAtATime ? 1 : Integer.MAX_VALUE;
        maxTransactions = ceiling;
        CHANNELS.incrementAndGet();
    }

    /** Returns false if there is no smaller step left to try. */
    public boolean shrinkAfter(BatchFailure failure) {
        boolean wasStepByStep = isStepByStep();
        maxTransactions = failure.transactions() <= 1 ? 0 : Math.max(1, failure.transactions() / SHRINK);
        return !wasStepByStep;
    }

    void onSubmit() {
        maxTransactions = (int) Math.min(ceiling, Math.max(1, 2L * maxTransactions));
    }

    /** Whether the next transaction is to be applied event by event. */
    boolean isStepByStep() {
        return maxTransactions == 0;
    }

    /** @param weight about the memory that the batch takes, in bytes */
    boolean isFull(int transactions, long weight, long nanosOpen, int batchesUnderWay) {
        long enough = batchesUnderWay == 0 ? SMALL : maxWeight();
        return transactions >= maxTransactions || weight >= enough || nanosOpen >= LONGEST_WAIT.toNanos();
    }

    /** A transaction that is heavier than this goes to the target in parts. */
    long partWeight() {
        return maxWeight() / 4;
    }

    private long maxWeight() {
        return Math.min(LARGEST, heap / SHARE_OF_HEAP / CHANNELS.get());
    }

    @Override
    public void close() {
        CHANNELS.decrementAndGet();
    }
}
