package dev.baton.applier.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeapSharesTest {
    private static final long HEAP = 512 << 20;
    private static final long LARGE = 16 << 20;

    private final HeapShares heap = new HeapShares(HEAP);

    @Test
    void fewChannelsHaveEqualShares() {
        List<HeapShares.Share> shares = join(4);
        shares.get(0).tryToGrow();
        assertThat(shares).allMatch(share -> share.bytes() == HEAP / 4);
    }

    @Test
    void aLargeShareGoesToTheNextChannelOnceItIsGivenBack() {
        List<HeapShares.Share> shares = join(200);
        shares.subList(0, 3).forEach(HeapShares.Share::tryToGrow);
        assertThat(shares.subList(0, 3)).map(share -> share.bytes() == LARGE).containsExactly(true, true, false);

        shares.get(0).shrink();
        shares.get(1).close();
        shares.subList(2, 5).forEach(HeapShares.Share::tryToGrow);
        assertThat(shares.subList(2, 5)).map(share -> share.bytes() == LARGE).containsExactly(true, true, false);
        assertThat(shares.get(0).bytes()).isLessThan(HEAP / 200);
    }

    @Test
    void theSharesNeverExceedTheHeap() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            List<HeapShares.Share> shares = join(1 + random.nextInt(300));
            for (int step = 0; step < 100; step++) {
                HeapShares.Share share = shares.get(random.nextInt(Math.min(5, shares.size())));
                if (random.nextBoolean()) {
                    share.tryToGrow();
                } else {
                    share.shrink();
                }
                assertThat(shares.stream().mapToLong(HeapShares.Share::bytes).sum())
                        .as("seed %d", seed)
                        .isLessThanOrEqualTo(HEAP);
            }
            shares.forEach(HeapShares.Share::close);
        }
    }

    @Test
    void aBacklogAmongManyChannelsGetsLargerBatchesUntilItIsCommitted() {
        join(199);
        try (BatchLimits limits = new BatchLimits(heap)) {
            assertThat(limits.fits(1 << 20)).isFalse();
            assertThat(limits.goesInParts(100 << 10)).isFalse();
            assertThat(limits.isFull(10, 200 << 10, 1, 0, 1)).isFalse();
            limits.onEmpty();
            assertThat(limits.fits(1 << 20)).isFalse();
        }
    }

    private List<HeapShares.Share> join(int channels) {
        return Stream.generate(heap::join).limit(channels).toList();
    }
}
