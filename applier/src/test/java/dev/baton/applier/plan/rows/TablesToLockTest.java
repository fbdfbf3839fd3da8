package dev.baton.applier.plan.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablesToLock.Outcome;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.filters.FilterRules;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TablesToLockTest {
    private static final TestTable A = TestTable.of("app.a", "id INT PRIMARY KEY");
    private static final TestTable B =
            TestTable.of("app.b", "id INT PRIMARY KEY").withId(2);
    private static final TestTable LOG =
            TestTable.of("app.log", "id INT PRIMARY KEY").withId(3);
    private static final TestTable MISSING =
            TestTable.of("app.missing", "id INT").withId(4);

    private final TestPlanning planning = new TestPlanning(
            ApplierOptions.builder("c")
                    .filters(new FilterRules(Map.of(
                            FilterRules.Kind.IGNORE_TABLE, List.of("app.log"),
                            FilterRules.Kind.REWRITE_DB, List.of("old->app"))))
                    .build(),
            A,
            B);
    private final TableMaps maps = new TableMaps(planning.filter());
    private TablesToLock tables = new TablesToLock(Semantics.SAFE, error -> false, planning);

    @Test
    void checkTableMapHasMysqlsFiveOutcomes() {
        assertThat(map(A)).isEqualTo(Outcome.OK_TO_PROCESS);
        assertThat(map(A)).isEqualTo(Outcome.SAME_ID_MAPPING_SAME_TABLE);
        assertThat(map(B.withId(1))).isEqualTo(Outcome.SAME_ID_MAPPING_DIFFERENT_TABLE);
        assertThat(map(LOG)).isEqualTo(Outcome.FILTERED_OUT);
        assertThat(tables.checkTableMap(3, maps.of(3, LOG.mapEvent()), true))
                .isEqualTo(Outcome.FILTERED_WITH_XA_ACTIVE);
    }

    @Test
    void namesAreComparedAfterTheRewrite() {
        map(A);
        assertThat(map(TestTable.of("old.a", "id INT PRIMARY KEY"))).isEqualTo(Outcome.SAME_ID_MAPPING_SAME_TABLE);
        assertThat(map(TestTable.of("old.log", "id INT").withId(9))).isEqualTo(Outcome.FILTERED_OUT);
    }

    @Test
    void theFilterComesBeforeTheCheckForARepeatedId() throws SQLException {
        map(A);
        assertThat(map(LOG.withId(1))).isEqualTo(Outcome.FILTERED_OUT);
        assertThat(A.show(convert(A.insert("7")))).containsExactly("INSERT 7");
    }

    @Test
    void idsDifferInAllOfTheir48Bits() throws SQLException {
        TestTable far = B.withId(1 + (1L << 47));
        map(A);
        assertThat(map(far)).isEqualTo(Outcome.OK_TO_PROCESS);
        assertThat(convert(far.insert("7")).get(0).table().name()).isEqualTo(B.name());
        assertThat(convert(A.insert("7")).get(0).table().name()).isEqualTo(A.name());
    }

    @Test
    void anIdMayNameAnotherTableInTheNextStatement() throws SQLException {
        map(A);
        tables.clear();
        assertThat(map(B.withId(1))).isEqualTo(Outcome.OK_TO_PROCESS);
        assertThat(convert(B.withId(1).insert("7")).get(0).table().name()).isEqualTo(B.name());
    }

    @Test
    void everyListedTableIsOpenedBeforeTheFirstRowAndNoneEarlier() {
        map(A);
        map(MISSING);
        assertThat(planning.planned).isEmpty();
        assertThatThrownBy(() -> convert(A.insert("7"))).hasMessageContaining("app.missing does not exist");
    }

    @Test
    void aRepeatedTableMapIsPlannedOnce() throws SQLException {
        for (int id = 1; id <= 3; id++) {
            map(A.withId(id));
            convert(A.withId(id).insert("7"));
            tables.clear();
        }
        assertThat(planning.planned).containsExactly(A.name());
    }

    @Test
    void rowsOfAFilteredTableAreLeftOutUnplanned() throws SQLException {
        map(LOG);
        assertThat(convert(LOG.insert("7"))).isEmpty();
        assertThat(planning.planned).isEmpty();
    }

    @Test
    void rowsOfAnUnmappedIdStopUnlessTheSemanticsAreNative() throws SQLException {
        assertThatThrownBy(() -> convert(B.insert("7"))).hasMessageContaining("table id 2, which no table map");
        assertThat(convert(RowsEvent.parse(EventNarrower.endOfStatement(B.insert("7")))))
                .isEmpty();
        tables = new TablesToLock(Semantics.NATIVE, error -> false, planning);
        assertThat(convert(B.insert("7"))).isEmpty();
    }

    @Test
    void aSkippedErrorCostsOneTableOrWithNativeSemanticsTheStatement() throws SQLException {
        for (Semantics semantics : Semantics.values()) {
            tables = new TablesToLock(semantics, error -> error == ErrorNumber.NO_SUCH_TABLE, planning);
            map(A);
            map(MISSING);
            assertThat(convert(MISSING.insert("7"))).isEmpty();
            assertThat(convert(A.insert("7"))).hasSize(semantics == Semantics.SAFE ? 1 : 0);
        }
    }

    private Outcome map(TestTable table) {
        long id = TableMap.tableId(table.mapEvent());
        return tables.checkTableMap(id, maps.of(id, table.mapEvent()), false);
    }

    private List<RowRun> convert(RowsEvent rows) throws SQLException {
        return tables.convert(rows, RowRun.TARGETS_ZONE);
    }
}
