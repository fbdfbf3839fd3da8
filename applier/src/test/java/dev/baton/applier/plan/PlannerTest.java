package dev.baton.applier.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rows.TestPlanning;
import dev.baton.applier.plan.rows.TestTable;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.NoTarget;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.TargetObjects;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.support.TempFolder;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Events in, steps out, with a list as the sink. */
class PlannerTest {
    private static final TestTable ORDERS = TestTable.of("shop.orders", "id INT PRIMARY KEY, total INT");
    private static final TestTable LOG = TestTable.of("shop.log", "line INT").withId(2);
    private static final TestTable MISSING =
            TestTable.of("shop.missing", "id INT").withId(3);

    private final ApplierOptions options = ApplierOptions.builder("test")
            .filters(new FilterRules(Map.of(FilterRules.Kind.IGNORE_TABLE, List.of("shop.log"))))
            .build();
    private final List<Step> steps = new ArrayList<>();
    private final Set<TableName> notReady = new HashSet<>();
    private final TempFolder folder = new TempFolder();
    private final TestPlanning planning =
            new TestPlanning(options, TestTable.of("shop.orders", "id INT PRIMARY KEY, total INT NOT NULL"));
    private final SchemaHistory history = new SchemaHistory(
            options, TablePlanning.filterOf(options, false), SourceCatalog.NONE, Map.of(), Position.UNKNOWN);
    private final Planner planner = new Planner(
            options,
            new Schema(),
            folder,
            new Planner.Start("source", "target", SourceSessions.NONE, history, EventFilter.OPEN),
            steps::add);

    @BeforeEach
    void startHistory() {
        history.readWith(new SchemaHistory.Reader(() -> Position.UNKNOWN, question -> false, table -> null));
    }

    @AfterEach
    void close() throws IOException {
        planner.close();
        folder.close();
    }

    @Test
    void convertsWhatPassesTheFiltersAndCountsTheRest() throws Exception {
        assertThat(transaction(
                        query("BEGIN"),
                        ORDERS.mapEvent(),
                        LOG.mapEvent(),
                        TestTable.notLast(LOG.insert("1", "2")).event(),
                        ORDERS.update("1, 5", "1, 6").event()))
                .containsExactly("shop.log [] without 2", "shop.orders [UPDATE 1, 5 -> 1, 6] without 0");
    }

    @Test
    void plansATableOnceUntilDdlComes() throws Exception {
        Event[] insert = {
            query("BEGIN"), ORDERS.mapEvent(), ORDERS.insert("1, 1").event()
        };
        transaction(insert);
        transaction(insert);
        assertThat(planning.planned).hasSize(1);

        assertThat(transaction(query("ALTER TABLE orders COMMENT 'x'"))).containsExactly("DDL alone");
        transaction(insert);
        assertThat(planning.planned).hasSize(2);
    }

    @Test
    void keepsThePlansOfOtherTablesUnlessDdlMayReachThem() throws Exception {
        Event[] insert = {
            query("BEGIN"), ORDERS.mapEvent(), ORDERS.insert("1, 1").event()
        };
        transaction(insert);
        transaction(query("CREATE TABLE other (id INT)"));
        transaction(insert);
        assertThat(planning.planned).hasSize(1);

        transaction(query("ALTER TABLE other ADD FOREIGN KEY (id) REFERENCES orders (id)"));
        transaction(insert);
        assertThat(planning.planned).hasSize(2);
    }

    @Test
    void refusesAMappedTableBeforeAnyRowOfItsStatement() throws Exception {
        assertThat(transaction(
                        query("BEGIN"),
                        ORDERS.mapEvent(),
                        MISSING.mapEvent(),
                        TestTable.notLast(ORDERS.insert("1, 1")).event(),
                        MISSING.insert("1").event()))
                .containsExactly("RefusedTable", "shop.orders [INSERT 1, 1] without 0", "UnplannedRows");
    }

    @Test
    void refusesAllRowsOfAnEventWithOneThatDoesNotFit() throws Exception {
        assertThat(transaction(
                        query("BEGIN"),
                        ORDERS.mapEvent(),
                        ORDERS.insert("1, 1", "2, NULL").event()))
                .containsExactly("RefusedRows");
    }

    @Test
    void doesNotPlanATableThatIsNotReady() throws Exception {
        notReady.add(ORDERS.name());
        assertThat(transaction(
                        query("BEGIN"), ORDERS.mapEvent(), ORDERS.insert("1, 1").event()))
                .containsExactly("UnplannedRows");
        assertThat(planning.planned).isEmpty();
    }

    @Test
    void judgesEachStatement() throws Exception {
        assertThat(transaction(
                        query("BEGIN"),
                        query("INSERT INTO log VALUES (1)"),
                        query("SAVEPOINT `a`"),
                        query("DELETE FROM orders"),
                        query("DELETE orders, log FROM orders, log"),
                        query("ROLLBACK TO `a`")))
                .containsExactly("LeftOutStatement", "SAVEPOINT `a`", "DML", "RefusedStatement", "ROLLBACK TO `a`");
    }

    @Test
    void commitsTheOpenTemporaryTablesUntilTheSourceRestarts() throws Exception {
        transaction(query("CREATE TEMPORARY TABLE scratch (a INT)"));
        assertThat(lastEnd().sessions().temporaryTables())
                .containsExactly(new SourceSessions.TemporaryTable(7, new TableName("shop", "scratch")));

        planner.afterSourceRestart();
        transaction(query("BEGIN"));
        assertThat(lastEnd().sessions().temporaryTables()).isEmpty();
    }

    @Test
    void storesWhatPassesOfAnXaTransactionAndAppliesItAtItsCommit() throws Exception {
        assertThat(transaction(
                        query("XA START X'61',X'',1"),
                        LOG.mapEvent(),
                        LOG.insert("1").event(),
                        ORDERS.mapEvent(),
                        ORDERS.insert("1, 1").event(),
                        query("XA END X'61',X'',1"),
                        TestTable.event(EventType.XA_PREPARE, new ByteSink().zeros(13))))
                .containsExactly("XaEnd", "XaPart");
        assertThat(transaction(query("XA COMMIT X'61',X'',1")))
                .containsExactly("XaCommit", "shop.orders [INSERT 1, 1] without 0", "XaEnd");
    }

    @Test
    void aDiscardedTransactionOnlyEndsItsXaTransaction() throws Exception {
        assertThat(transaction(Step.Treatment.DISCARD, query("DELETE FROM orders")))
                .isEmpty();
        assertThat(transaction(Step.Treatment.DISCARD, query("XA COMMIT X'61',X'',1")))
                .containsExactly("XaEnd");
    }

    @Test
    void stopsAtAnEventThatItDoesNotKnow() {
        assertThatThrownBy(() -> transaction(TestTable.event(99, new ByteSink())))
                .isInstanceOf(StopException.class)
                .hasMessageContaining("type 99");
    }

    private List<String> transaction(Event... events) throws Exception {
        return transaction(Step.Treatment.APPLY, events);
    }

    /** Returns the steps between its Begin and its Commit. */
    private List<String> transaction(Step.Treatment treatment, Event... events) throws Exception {
        planner.begin(new Step.Begin(new TransactionStart(null, "log", 4, 0), events[0], treatment, null), 90700);
        int start = steps.size();
        for (Event event : events) {
            planner.accept(event);
        }
        List<String> planned = steps.stream().skip(start).map(PlannerTest::show).toList();
        planner.end(null, "log", 5, events[events.length - 1]);
        return planned;
    }

    private TransactionEnd lastEnd() {
        return ((Step.Commit) steps.get(steps.size() - 1)).end();
    }

    private static String show(Step step) {
        if (step instanceof Step.Rows rows) {
            return rows.table().source() + " " + ORDERS.show(rows.runs()) + " without " + rows.leftOut();
        } else if (step instanceof Step.Statement statement) {
            return statement.plan().kind() + (statement.alone() ? " alone" : "");
        }
        return step instanceof Step.Savepoint savepoint
                ? savepoint.sql()
                : step.getClass().getSimpleName();
    }

    /** From thread 7, in database shop. */
    private static Event query(String sql) {
        ByteSink body = new ByteSink().littleEndian(7, 4).zeros(4).u8(4).zeros(4);
        return TestTable.event(EventType.QUERY, body.text("shop").u8(0).text(sql));
    }

    private final class Schema implements TargetSchema {
        @Override
        public TablePlan plan(TableMap source, int sourceVersion, TableName target) {
            return planning.plan(source, sourceVersion, target);
        }

        @Override
        public boolean isReady(MappedTable table) {
            return !notReady.contains(table.source());
        }

        @Override
        public TableFilter filter() {
            return planning.filter();
        }

        @Override
        public @Nullable TableDefinition definitionOf(TableName table) {
            return null;
        }

        @Override
        public TargetObjects objects() {
            return NoTarget.INSTANCE;
        }

        @Override
        public ServerCharsets charsets() {
            return null;
        }

        @Override
        public TableName check(QueryEvent query, StatementPlan.Run plan, Set<TableName> temporary) {
            return null;
        }

        @Override
        public boolean readPreparedXa(String xid, OutputStream out) throws IOException {
            for (Step step : steps) {
                if (step instanceof Step.XaPart part && part.xid().equals(xid)) {
                    out.write(part.bytes());
                    return true;
                }
            }
            return false;
        }
    }
}
