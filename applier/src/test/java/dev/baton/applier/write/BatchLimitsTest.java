package dev.baton.applier.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchLimitsTest {
    private static final long HEAP = 256 << 20;
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final BatchLimits limits = new BatchLimits(new HeapShares(HEAP));

    @AfterEach
    void close() {
        limits.close();
    }

    @Test
    void aSlowWriterGetsASecondsWorkAndAFastOneMore() {
        limits.onCommit(512 << 10, SECOND, false);
        assertThat(limits.isFull(10, 511 << 10, 1, 0, 1)).isFalse();
        assertThat(limits.isFull(10, 512 << 10, 1, 0, 1)).isTrue();

        limits.onCommit(4 << 20, SECOND, false);
        assertThat(limits.isFull(10, 16 << 20, 1, 0, 1)).isFalse();
    }

    /** Small batches over many tables are slow, which must not keep them small. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aBatchOverManyTablesWaitsForMoreRows(int batchesUnderWay) {
        limits.onCommit(512 << 10, SECOND, false);

        assertThat(limits.isFull(10, 8 << 20, 4, 0, batchesUnderWay)).isTrue();
        assertThat(limits.isFull(10, 8 << 20, 2000, 0, batchesUnderWay)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aColdTargetGetsLargeBatchesHoweverSlowItIs(int batchesUnderWay) {
        limits.onCommit(256 << 10, SECOND, true);

        assertThat(limits.isFull(10, 16 << 20, 1, 0, batchesUnderWay)).isFalse();
    }

    @Test
    void memoryAndTimeEndABatchOverAnyNumberOfTables() {
        assertThat(limits.isFull(10, HEAP / 6, 50_000, 0, 1)).isTrue();
        assertThat(limits.isFull(10, 1, 50_000, SECOND, 1)).isTrue();
    }
}
