package dev.baton.applier.write;

import java.time.Duration;

/**
 * How much goes into one batch. After a failure fewer transactions do, and fewer again, until the one at fault is
 * applied alone and event by event. So all before it commit, and the error names its event.
 */
public final class BatchLimits implements AutoCloseable {
    /** Worth handing to a target that has nothing to do. */
    static final long SMALL = 256 << 10;

    /** For all of a channel's batches: one for each writer, and one being filled. */
    private static final long MOST_MEMORY = 192 << 20;

    /** A writer's batch must leave room for the buffers of its connection. */
    private static final long MEMORY_PER_WRITER = 7 << 20;

    /** What a channel takes without any batch, and what its batches get however many channels there are. */
    private static final long MEMORY_PER_CHANNEL = 3 << 19;

    private static final long LEAST_MEMORY = 96 << 10;

    /** Each commit opens its tables and checks their definitions. It takes so many bytes of rows to outweigh that. */
    private static final long WEIGHT_PER_TABLE = 16 << 10;

    private static final int SHRINK = 4;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** A batch has one value, and ends where another is needed. */
    final TimestampDefaults timestampDefaults = new TimestampDefaults();

    private final HeapShares.Share heap;
    private final WriterCount writerCount = new WriterCount();
    private int maxTransactions = Integer.MAX_VALUE;
    private long loggableWeight = Long.MAX_VALUE;

    /** In bytes a second, of the last large batch. */
    private double speed;

    private boolean readsAhead;

    /** @param maxBinlogCacheSize the target's, which no commit may exceed */
    public static BatchLimits forTarget(long maxBinlogCacheSize) {
        BatchLimits limits = new BatchLimits(HeapShares.OF_PROCESS);
        // The target may log fuller rows than the source, and a batch's last transaction goes beyond its limit.
        limits.loggableWeight = maxBinlogCacheSize / 2;
        return limits;
    }

    BatchLimits(HeapShares shares) {
        heap = shares.join();
    }

    WriterCount writerCount() {
        writerCount.limit((int) (memory() / MEMORY_PER_WRITER));
        return writerCount;
    }

    /** Returns false if there is no smaller step left to try. */
    public boolean shrinkAfter(BatchFailure failure) {
        boolean wasStepByStep = isStepByStep();
        maxTransactions = failure.transactions() <= 1 ? 0 : Math.max(1, failure.transactions() / SHRINK);
        return !wasStepByStep;
    }

    void onSubmit() {
        maxTransactions = (int) Math.min(Integer.MAX_VALUE, Math.max(1, 2L * maxTransactions));
    }

    /** @param nanos from the batch's start to its commit */
    void onCommit(long weight, long nanos, boolean withReadAhead) {
        readsAhead = withReadAhead;
        if (weight >= SMALL) {
            speed = 1e9 * weight / Math.max(1, nanos);
        }
    }

    boolean knowsSpeed() {
        return speed > 0;
    }

    /** Says that the channel holds no changes. */
    void onEmpty() {
        heap.shrink();
    }

    /** Whether the next transaction is to be applied event by event. */
    boolean isStepByStep() {
        return maxTransactions == 0;
    }

    /** @param weight about the memory that the batch takes, in bytes */
    boolean isFull(int transactions, long weight, int tables, long nanosOpen, int batchesUnderWay) {
        if (weight >= maxWeight()) {
            heap.tryToGrow();
        }
        long wanted = Math.max(tables * WEIGHT_PER_TABLE, wantedWeight(batchesUnderWay));
        return transactions >= maxTransactions
                || weight >= Math.min(wanted, Math.min(loggableWeight, maxWeight()))
                || nanosOpen >= LONGEST_WAIT.toNanos();
    }

    /** Whether batches of this weight can be written while one more is filled. */
    boolean fits(long weight) {
        return weight <= memory();
    }

    /** Whether a transaction of this weight is too heavy to be held whole. */
    boolean goesInParts(long weight) {
        if (weight > partWeight()) {
            heap.tryToGrow();
        }
        return weight > partWeight();
    }

    private long partWeight() {
        return memory() / (WriterCount.LEAST + 1) / 4;
    }

    private long wantedWeight(int batchesUnderWay) {
        if (readsAhead) {
            // Sorted keys read each page once.
            return Long.MAX_VALUE;
        } else if (batchesUnderWay == 0) {
            return SMALL;
        }
        // A slow writer gets a second's work, so that there are batches for others too.
        return speed <= WriterCount.SLOW ? Math.max(SMALL, (long) speed) : Long.MAX_VALUE;
    }

    private long maxWeight() {
        return memory() / (writerCount.get() + 1);
    }

    private long memory() {
        long share = heap.bytes();
        // Small batches also keep the writers' buffers small, which take several times as much.
        long besideBuffers = Math.max((share - MEMORY_PER_CHANNEL) / 6, share - MEMORY_PER_CHANNEL - MEMORY_PER_WRITER);
        return Math.min(Math.min(MOST_MEMORY, share / 2), Math.max(LEAST_MEMORY, besideBuffers));
    }

    @Override
    public void close() {
        heap.close();
    }
}
