package dev.baton.tools.verify;

import java.util.Arrays;
import java.util.BitSet;

/** The sum of the rows' hashes in each bucket. Memory is taken page by page, so a small table needs little. */
final class BucketSums {
    private static final int PAGE = 1 << 8;
    private static final long[] EMPTY = new long[PAGE];

    private final long[][] pages;
    private long rows;

    /** @param buckets a multiple of the page size */
    BucketSums(int buckets) {
        pages = new long[buckets / PAGE][];
        Arrays.fill(pages, EMPTY);
    }

    void add(int bucket, long hash) {
        int page = bucket / PAGE;
        if (pages[page] == EMPTY) {
            pages[page] = new long[PAGE];
        }
        pages[page][bucket % PAGE] += hash;
        rows++;
    }

    long rows() {
        return rows;
    }

    BitSet differingFrom(BucketSums other) {
        BitSet differing = new BitSet();
        for (int page = 0; page < pages.length; page++) {
            for (int i = 0; pages[page] != other.pages[page] && i < PAGE; i++) {
                if (pages[page][i] != other.pages[page][i]) {
                    differing.set(page * PAGE + i);
                }
            }
        }
        return differing;
    }
}
