package dev.baton.tools.verify;

import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.RowHasher;
import dev.baton.tools.verify.TablePair.Side;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Compares one range of a table in bounded memory. Each side sums its rows' hashes into buckets by key. Only where the
 * sums differ are rows read again and told apart.
 */
final class ChunkComparison {
    private static final int FEW_BUCKETS = 1 << 14;
    private static final int MANY_BUCKETS = 1 << 20;
    private static final int ROWS_HELD = 100_000;

    final long sourceRows;

    private final TablePair pair;
    private final KeyPrefix scope;
    private final int buckets;
    private final BitSet differing;
    private final int bucketsAtOnce;

    /** Reads the range on both sides at once. */
    ChunkComparison(TablePair pair, KeyRange range, ExecutorService other) throws SQLException, InterruptedException {
        this.pair = pair;
        scope = range::condition;
        buckets = range.to().isEmpty() ? MANY_BUCKETS : FEW_BUCKETS;
        Future<BucketSums> onTarget = other.submit(() -> sum(Side.TARGET));
        BucketSums source;
        BucketSums target;
        try {
            source = sum(Side.SOURCE);
        } finally {
            // Also after a failure, since the target's connection is needed again.
            target = await(onTarget);
        }
        differing = source.differingFrom(target);
        sourceRows = source.rows();
        bucketsAtOnce = (int) Math.max(1, ROWS_HELD / (1 + (source.rows() + target.rows()) / buckets));
    }

    private static BucketSums await(Future<BucketSums> sums) throws SQLException, InterruptedException {
        try {
            return sums.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SQLException cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }

    private BucketSums sum(Side side) throws SQLException {
        BucketSums sums = new BucketSums(buckets);
        RowHasher hasher = pair.newHasher();
        pair.read(side, scope, row -> sums.add(bucketOf(hasher.load(row)), hasher.row()));
        return sums;
    }

    private int bucketOf(RowHasher row) {
        return (int) row.key() & (buckets - 1);
    }

    boolean hasMoreDifferences() {
        return !differing.isEmpty();
    }

    /** Adds the keys that differ in as many buckets as memory allows. */
    void addDifferingKeys(DifferingKeys keys) throws SQLException {
        BitSet chosen = new BitSet();
        differing.stream().limit(bucketsAtOnce).forEach(chosen::set);
        differing.andNot(chosen);
        Map<Long, String> locators = new HashMap<>();
        Map<Long, KeyVersion> source = gather(Side.SOURCE, chosen, locators);
        Map<Long, KeyVersion> target = gather(Side.TARGET, chosen, locators);
        locators.forEach((key, locator) -> keys.add(
                key,
                locator,
                source.getOrDefault(key, KeyVersion.ABSENT),
                target.getOrDefault(key, KeyVersion.ABSENT)));
    }

    private Map<Long, KeyVersion> gather(Side side, BitSet chosen, Map<Long, String> locators) throws SQLException {
        Map<Long, KeyVersion> versions = new HashMap<>();
        RowHasher hasher = pair.newHasher();
        pair.read(side, scope, row -> {
            if (chosen.get(bucketOf(hasher.load(row)))) {
                versions.merge(hasher.key(), new KeyVersion(1, hasher.row()), KeyVersion::plus);
                locators.computeIfAbsent(hasher.key(), unused -> pair.locator(hasher.cells()));
            }
        });
        return versions;
    }
}
