package dev.baton.it.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A row of the benchmark's table.
 *
 * @param batonOptions options that a native replica has no match for
 * @param distant whether baton reaches the target through a {@link DelayingProxy}
 */
record Workload(Job job, List<String> batonOptions, boolean distant) {
    /** How the target differs from the source. */
    enum Twist {
        NONE(),
        /** The data is six times the buffer pool, on a {@link SlowDisk}. */
        COLD(),
        FILTERED("--replicate-do-table=" + Job.KEPT_TABLE),
        /** Column {@code k} of each sysbench table is a BIGINT. */
        CONVERTED("--replica-type-conversions=ALL_NON_LOSSY"),
        /** Columns {@code k} and {@code c} are hashed, and {@code pad} is a constant. A native replica copies them. */
        MASKED();

        final List<String> options;

        Twist(String... options) {
            this.options = List.of(options);
        }
    }

    /** What both appliers have to do. Workloads with the same job share the native replica's figure. */
    record Job(Load load, Twist twist) {
        static final String KEPT_TABLE = Load.DATABASE + ".sbtest1";

        boolean replicates(String table) {
            return twist != Twist.FILTERED || KEPT_TABLE.equals(Load.DATABASE + "." + table);
        }
    }

    static Sysbench writeOnly(double scale) {
        return writeOnly(250_000, 100_000, scale);
    }

    private static Sysbench writeOnly(int rows, int transactions, double scale) {
        return new Sysbench("oltp_write_only", "uniform", 4, scaled(rows, scale), scaled(transactions, scale));
    }

    static Map<String, Workload> all(double scale) {
        Job writeOnly = new Job(writeOnly(scale), Twist.NONE);
        Load tenTables = new Sysbench("oltp_write_only", "uniform", 10, scaled(100_000, scale), scaled(100_000, scale));
        Map<String, Workload> all = new LinkedHashMap<>();
        all.put("write-only", of(writeOnly));
        all.put("write-only-sql", new Workload(writeOnly, List.of("--writer=sql"), false));
        all.put(
                "hot-rows",
                of(new Sysbench("oltp_update_index", "pareto", 4, scaled(250_000, scale), scaled(200_000, scale))));
        all.put(
                "order-entry",
                of(new OrderEntry(scaled(100_000, scale), scaled(20_000, scale), scaled(60_000, scale))));
        all.put("keyless", of(new Loads.Keyless(scaled(50_000, scale), scaled(1_000, scale))));
        all.put("bulk", of(new Loads.Bulk(scaled(1_000, scale), 1_000)));
        all.put("one-transaction", of(new Loads.Bulk(1, scaled(1_000_000, scale))));
        all.put("large-rows", of(new Loads.LargeRows(scaled(400, scale))));
        all.put("filtered", of(new Job(tenTables, Twist.FILTERED)));
        all.put("converted", of(new Job(writeOnly.load(), Twist.CONVERTED)));
        Load fromNothing = new Loads.FromNothing(writeOnly.load());
        all.put("unmasked", of(fromNothing));
        all.put("masked", of(new Job(fromNothing, Twist.MASKED)));
        all.put("many-tables", of(new Loads.ManyTables(scaled(2_000, scale), scaled(100_000, scale))));
        all.put(
                "long-backlog",
                of(new Sysbench("oltp_write_only", "uniform", 4, scaled(250_000, scale), scaled(1_000_000, scale))));
        all.put("distant", new Workload(writeOnly, List.of(), true));
        all.put("cold", of(new Job(writeOnly(400_000, 20_000, scale), Twist.COLD)));
        all.put("cold-indexes", of(new Job(new Loads.MoreIndexes(writeOnly(250_000, 10_000, scale)), Twist.COLD)));
        all.put(
                "preserve-gtids",
                new Workload(
                        new Job(writeOnly(250_000, 30_000, scale), Twist.NONE), List.of("--preserve-gtids"), false));
        all.put("migration", small(SmallTransactions.Between.DDL, scale));
        all.put("mixed-statements", small(SmallTransactions.Between.STATEMENT, scale));
        all.put("minimal-images", of(new Loads.MinimalImages(writeOnly(250_000, 60_000, scale))));
        all.put("text-keys", of(new TextKeys(scaled(100_000, scale), scaled(40_000, scale))));
        return all;
    }

    private static Workload small(SmallTransactions.Between between, double scale) {
        return of(new SmallTransactions(between, scaled(100_000, scale), scaled(30_000, scale)));
    }

    static Workload of(Job job) {
        return new Workload(job, List.of(), false);
    }

    private static Workload of(Load load) {
        return of(new Job(load, Twist.NONE));
    }

    static int scaled(int full, double scale) {
        return (int) Math.max(1, Math.round(full * scale));
    }
}
