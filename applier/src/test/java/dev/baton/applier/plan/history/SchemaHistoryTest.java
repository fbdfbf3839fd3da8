package dev.baton.applier.plan.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rows.TestTable;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.schema.source.SchemaRows;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SchemaHistoryTest {
    private static final TableName T = new TableName("shop", "t");
    private static final String CREATE_DATABASE = "CREATE DATABASE shop CHARACTER SET utf8mb4";

    private final Map<TableName, String> stored = new HashMap<>();
    private ApplierOptions options = ApplierOptions.builder("test").build();
    private SourceCatalog catalog = SourceCatalog.NONE;
    private @Nullable TestTable onTarget;
    private long offset = 4;
    private SchemaHistory history = start();

    private Position position() {
        return new Position(GtidSet.EMPTY, "binlog.000001", offset);
    }

    private SchemaHistory start() {
        SchemaHistory next =
                new SchemaHistory(options, TablePlanning.filterOf(options, false), catalog, stored, position());
        next.readWith(new SchemaHistory.Reader(
                this::position,
                question -> {
                    throw question.get();
                },
                table -> onTarget == null ? null : onTarget.definition()));
        next.startAt(position());
        return next;
    }

    private void run(String sql) throws SQLException {
        ByteSink body = new ByteSink().littleEndian(7, 4).zeros(4).u8(4).zeros(4);
        Event event = TestTable.event(EventType.QUERY, body.text("shop").u8(0).text(sql));
        offset++;
        history.apply(history.changeOf(QueryEvent.parse(event), TestTable.FORMAT.version()));
        history.endTransaction().forEach((key, text) -> stored.compute(key, (unused, old) -> text));
    }

    private static Event map(String columns) {
        return TestTable.of("shop.t", columns).withoutNames().mapEvent();
    }

    private List<String> names(Event map) throws SQLException {
        return TableMap.parse(history.complete(map)).columns().stream()
                .map(column -> String.valueOf(column.name()))
                .toList();
    }

    @Test
    void namesFollowMovesAndRenamesThroughRestarts() throws SQLException {
        Random random = new Random(1);
        List<String> columns = new ArrayList<>(List.of("a", "b", "c", "d"));
        // Every map is the same, table id and all, so only the DDL can tell.
        Event map = map("a INT, b INT, c INT, d INT");
        run(CREATE_DATABASE);
        run("CREATE TABLE t (a INT, b INT, c INT, d INT)");
        for (int i = 0; i < 500; i++) {
            String old = columns.remove(random.nextInt(columns.size()));
            int place = random.nextInt(columns.size() + 1);
            String where = place == 0 ? " FIRST" : " AFTER " + columns.get(place - 1);
            columns.add(place, "c" + i);
            if (random.nextBoolean()) {
                run("ALTER TABLE t CHANGE " + old + " c" + i + " INT" + where);
            } else {
                run("CREATE TABLE work LIKE t");
                run("ALTER TABLE work DROP " + old + ", ADD c" + i + " INT" + where);
                run("RENAME TABLE t TO old, work TO t");
                run("DROP TABLE old");
            }
            history = random.nextInt(4) == 0 ? start() : history;

            assertThat(names(map)).isEqualTo(columns);
        }
        assertThat(stored).containsOnlyKeys(SchemaRows.HEADER, SchemaRows.keyOf("shop"), T);
    }

    @Test
    void unknownDdlStopsOnlyATableThatNeedsNames() throws SQLException {
        for (String order : List.of("a INT, b INT", "b INT, a INT")) {
            onTarget = TestTable.of("shop.t", order);
            run(CREATE_DATABASE);
            run("CREATE TABLE t (a INT, b INT)");
            run("ALTER TABLE t SHUFFLE COLUMNS");
            run("RENAME TABLE t TO u, u TO t");
            history = start();

            if (order.startsWith("a")) {
                assertThat(names(map(order))).containsExactly("null", "null");
            } else {
                assertThatThrownBy(() -> names(map(order))).hasMessageContaining("in another order");
            }
        }
    }

    @Test
    void aMapThatContradictsTheRecordGetsNoNames() throws SQLException {
        run(CREATE_DATABASE);
        run("CREATE TABLE t (a INT, b INT)");

        assertThat(names(map("a INT, b BIGINT"))).containsExactly("null", "null");
        assertThat(names(map("a INT, b INT"))).containsExactly("null", "null");
    }

    @Test
    void membersThatWereNotStoredAreNeverUsed() throws SQLException {
        options = ApplierOptions.builder("test")
                .columnRules(new ColumnRules(List.of("shop.t.e"), List.of(), List.of(), null))
                .build();
        history = start();
        run(CREATE_DATABASE);
        run("CREATE TABLE t (a INT, e ENUM('secret'))");
        assertThat(stored.toString()).doesNotContain("secret");
        history = start();
        assertThat(names(map("a INT, e ENUM('secret')"))).containsExactly("a", "e");

        options = ApplierOptions.builder("test").build();
        history = start();
        assertThat(names(map("a INT, e ENUM('secret')"))).containsExactly("null", "null");
    }

    @Test
    void aReadingFromBeforeTheLastDdlIsNotBelieved() throws SQLException {
        run(CREATE_DATABASE);
        run("CREATE TABLE t (a INT, b INT)");
        CatalogReading old = new CatalogReading(SchemaRows.parse("", Map.copyOf(stored)), position(), position());
        catalog = new SourceCatalog() {
            @Override
            public CatalogReading latest() {
                return old;
            }
        };
        run("ALTER TABLE t MODIFY b INT FIRST");
        history = start();

        assertThat(names(map("a INT, b INT"))).containsExactly("b", "a");
    }

    @Test
    void anImplicitIndexStillGivesWayAfterALookAtTheCatalog() throws SQLException {
        run(CREATE_DATABASE);
        run("CREATE TABLE t (a INT, e ENUM(' GENERATED'), FOREIGN KEY (a) REFERENCES p (id))");
        Map<TableName, String> shown = new HashMap<>(stored);
        assertThat(shown.get(T)).contains("KEY `a`(`a`) GENERATED");
        shown.put(T, shown.get(T).replace(") GENERATED", ")"));
        CatalogReading reading = new CatalogReading(SchemaRows.parse("", shown), position(), position());
        catalog = new SourceCatalog() {
            @Override
            public CatalogReading latest() {
                return reading;
            }
        };
        history = start();
        run("ALTER TABLE t ADD UNIQUE u (a)");
        assertThat(stored.get(T)).contains("UNIQUE `u`").doesNotContain("KEY `a`");
    }

    /** {@code -Dbaton.tables=10000} makes it 100,000 statements. */
    @Test
    void growsWithTheTablesAndNotWithTheStatements() throws SQLException {
        int tables = Integer.getInteger("baton.tables", 200);
        String columns =
                IntStream.range(0, 20).mapToObj(i -> "column_" + i + " INT").collect(Collectors.joining(", "));
        run(CREATE_DATABASE);
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < tables; i++) {
                String name = "t" + i + "_" + round;
                run(
                        round == 0
                                ? "CREATE TABLE " + name + " (" + columns + ", KEY (column_1))"
                                : "ALTER TABLE t" + i + "_" + (round - 1) + " MODIFY column_" + round
                                        + " INT FIRST, RENAME TO " + name);
                Event map = TestTable.of("shop." + name, columns)
                        .withId(offset)
                        .withoutNames()
                        .mapEvent();
                assertThat(names(map)).startsWith("column_" + round);
            }
        }

        assertThat(stored).hasSize(tables + 2);
        assertThat(start().schema().tables()).hasSize(tables);
    }
}
