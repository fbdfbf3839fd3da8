package dev.baton.applier.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.plan.rows.Alignment;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shards make one random series of changes at their own pace. A column is known by a number that no rename touches. */
class TableHistoryTest {
    private static final Dialect DIALECT = new Dialect(46, "utf8mb4", 0, 90700);
    private static final TableName TABLE = new TableName("shop", "t");
    private static final int SHARDS = 3;

    /** A statement, and the table afterwards as numbers by name, in order. */
    private record Version(String sql, List<Map.Entry<String, Integer>> columns) {
        List<String> names() {
            return columns.stream().map(Map.Entry::getKey).toList();
        }
    }

    private final List<TableChange> changes = new ArrayList<>();
    private final List<ShardRecord> feeds = new ArrayList<>();
    private final Map<Integer, Integer> addedBy = new HashMap<>();
    private Map<String, Integer> onTarget = new HashMap<>();
    private List<String> targetNames = List.of();

    static IntStream seeds() {
        return IntStream.range(0, 300);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyValueFindsItsOwnColumnAndEachChangeRunsOnce(int seed) {
        Random random = new Random(seed);
        boolean reusesNames = seed % 2 == 0;
        List<Version> versions = versions(random, reusesNames);
        versions.get(0).columns.forEach(column -> onTarget.put(column.getKey(), column.getValue()));
        targetNames = versions.get(0).names();
        int[] at = new int[SHARDS];
        for (int shard = 0; shard < SHARDS; shard++) {
            feeds.add(new ShardRecord(new Shard("c" + shard, TABLE), TABLE, ShardRecord.State.ACTIVE)
                    .withColumns(targetNames));
        }
        while (Arrays.stream(at).anyMatch(version -> version < versions.size() - 1)) {
            int shard = random.nextInt(SHARDS);
            if (at[shard] < versions.size() - 1) {
                arrive(shard, versions.get(++at[shard]));
            }
            for (int other = 0; other < SHARDS; other++) {
                assertAligned(feeds.get(other), versions.get(at[other]), reusesNames);
            }
        }
        assertThat(new TableHistory(changes).pending()).isEmpty();
        assertThat(targetNames).isEqualTo(versions.get(versions.size() - 1).names());
    }

    private void assertAligned(ShardRecord feed, Version version, boolean mayWait) {
        assertThat(feed.columns()).isEqualTo(version.names());
        TableHistory history = new TableHistory(changes);
        Alignment alignment = history.align(feed, feed.columns());
        if (alignment == null) {
            assertThat(mayWait && !history.aheadOf(feed).isEmpty()).isTrue();
            return;
        }
        assertThat(alignment.places().stream().map(onTarget::get))
                .containsExactlyElementsOf(
                        version.columns.stream().map(Map.Entry::getValue).toList());
    }

    private void arrive(int shard, Version version) {
        ShardRecord feed = feeds.get(shard);
        TableHistory history = new TableHistory(changes);
        List<Clause> clauses = Clause.allOf(("ALTER TABLE t " + version.sql).getBytes(UTF_8), DIALECT);
        TableHistory.Comparison comparison = history.compare(feed, clauses);
        assertThat(comparison.conflicts()).isFalse();
        BitSet passed = (BitSet) feed.passed().clone();
        comparison.matched().forEach(change -> passed.set(change.number()));
        List<TableChange.Timing> timings =
                ClauseTiming.of(comparison.fresh(), Map.of(), TableHistory.clauses(history.pending()));
        TableChange.Origin origin =
                new TableChange.Origin(history.nextNumber(), "", "", feed.columns(), DIALECT, Map.of());
        for (int i = 0; i < timings.size(); i++) {
            Clause clause = comparison.fresh().get(i);
            passed.set(changes.size());
            version.columns.stream()
                    .filter(column -> column.getKey().equals(clause.newName()))
                    .forEach(column -> addedBy.put(changes.size(), column.getValue()));
            changes.add(new TableChange(changes.size(), clause, timings.get(i), TableChange.State.PENDING, "", origin));
        }
        feeds.set(shard, feed.at(ColumnNames.after(feed.columns(), clauses), passed, new BitSet()));
        for (List<TableChange> due = history.due(feeds); !due.isEmpty(); due = history.due(feeds)) {
            run(due);
        }
    }

    /** Fails where the server would. */
    private void run(List<TableChange> statement) {
        Map<String, Integer> before = Map.copyOf(onTarget);
        for (TableChange change : statement) {
            if (change.clause().action() != Clause.Action.ADD_COLUMN) {
                assertThat(onTarget.remove(change.clause().column())).isNotNull();
            }
        }
        for (TableChange change : statement) {
            Clause clause = change.clause();
            if (clause.action() != Clause.Action.DROP_COLUMN) {
                Integer number = clause.action() == Clause.Action.ADD_COLUMN
                        ? addedBy.get(change.number())
                        : before.get(clause.column());
                assertThat(onTarget.put(clause.newName(), number)).isNull();
            }
            if (clause.after() != null && !clause.after().isEmpty()) {
                assertThat(onTarget).containsKey(clause.after());
            }
            changes.set(change.number(), change.in(TableChange.State.DONE, ""));
        }
        targetNames = ColumnNames.after(targetNames, TableHistory.clauses(statement));
    }

    private static List<Version> versions(Random random, boolean reusesNames) {
        List<Map.Entry<String, Integer>> columns =
                new ArrayList<>(List.of(Map.entry("id", 0), Map.entry("c1", 1), Map.entry("c2", 2)));
        List<Version> versions = new ArrayList<>(List.of(new Version("", List.copyOf(columns))));
        for (int next = 3; versions.size() < 8; next += 2) {
            List<String> clauses = new ArrayList<>();
            int index = 1 + random.nextInt(Math.max(1, columns.size() - 1));
            int choice = columns.size() == 1 ? 2 : random.nextInt(3);
            if (choice == 0) {
                clauses.add("DROP " + columns.remove(index).getKey());
            } else if (choice == 1) {
                String name = freeName(columns, random, reusesNames, next);
                clauses.add("RENAME COLUMN " + columns.get(index).getKey() + " TO " + name);
                columns.set(index, Map.entry(name, columns.get(index).getValue()));
            }
            if (choice == 2 || random.nextBoolean()) {
                String name = freeName(columns, random, reusesNames, next + 1);
                int place = random.nextBoolean() ? columns.size() : 1 + random.nextInt(columns.size());
                clauses.add("ADD " + name + " INT"
                        + (place == columns.size()
                                ? ""
                                : " AFTER " + columns.get(place - 1).getKey()));
                columns.add(place, Map.entry(name, next));
            }
            versions.add(new Version(String.join(", ", clauses), List.copyOf(columns)));
        }
        return versions;
    }

    private static String freeName(List<Map.Entry<String, Integer>> columns, Random random, boolean reuses, int fresh) {
        String name = "c" + (reuses ? 1 + random.nextInt(fresh) : fresh);
        return columns.stream().anyMatch(column -> column.getKey().equals(name)) ? "c" + fresh : name;
    }
}
