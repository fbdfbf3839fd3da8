package dev.baton.applier.schema.source;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server cannot judge: renames as reported, partial knowledge, and text that no server would log. */
class SchemaChangeTest {
    private static final TableName T = new TableName("d", "t");
    private static final TableName U = new TableName("d", "u");

    private SourceSchema schema = new SourceSchema(true, false);

    SchemaChangeTest() {
        run("CREATE DATABASE d CHARSET latin1");
        run("CREATE TABLE t (a INT PRIMARY KEY, b VARCHAR(9), c INT AS (a + LENGTH(`b`)), KEY ((a + 1)))");
        run("CREATE TABLE u (x INT, e ENUM('it''s', 'b\\\\'), FOREIGN KEY (x) REFERENCES t (a) ON DELETE CASCADE)");
    }

    @Test
    void theStoredFormIsStable() {
        assertThat(text(T))
                .isEqualTo("(`a` int NOT NULL,`b` varchar(9),`c` int AS (`a`,`b`) VIRTUAL,"
                        + "KEY `functional_index`((`a`)),PRIMARY `primary`(`a`)) COLLATE latin1_swedish_ci");
        assertThat(text(U))
                .isEqualTo("(`x` int,`e` enum('it''s','b\\\\'),KEY `x`(`x`) GENERATED,CONSTRAINT `u_ibfk_1`"
                        + " FOREIGN KEY(`x`) REFERENCES `d`.`t`(`a`) ON DELETE CASCADE) COLLATE latin1_swedish_ci");
        assertThat(TableState.fromText(text(U))).isEqualTo(schema.table(U));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CHARSET binary, CONVERT TO CHARSET binary",
                "CONVERT TO CHARSET gbk COLLATE gbk_bin, DEFAULT CHARSET gbk COLLATE gbk_bin"
            })
    void anImplicitIndexStillGivesWayAfterAConversionThatRepeatsTheDefault(String clauses) {
        run("ALTER TABLE u DROP e");
        run("ALTER TABLE u " + clauses);
        run("ALTER TABLE u ADD UNIQUE g (x)");
        assertThat(text(U)).startsWith("(`x` int,UNIQUE `g`(`x`),CONSTRAINT").doesNotContain("latin1");
    }

    @Test
    void aConversionWithAnotherDefaultIsNotGuessed() {
        run("ALTER TABLE t DEFAULT COLLATE gbk_bin, CONVERT TO CHARSET gbk");
        assertThat(schema.table(T)).isInstanceOf(TableState.Unknown.class);
    }

    @Test
    void namesAreFoldedAsMysqlFoldsThem() {
        schema = new SourceSchema(true, true);
        run("CREATE DATABASE d");
        run("CREATE TABLE ΟΔΟΣ (İl INT, g INT AS (İl), KEY (İl))");

        assertThat(text(new TableName("d", "οδοσ"))).startsWith("(`İl` int,`g` int AS (`il`) VIRTUAL,KEY `il`(`il`))");
    }

    @Test
    void aMemberWithInvalidBytesIsKeptAsTheCatalogShowsIt() {
        run("CREATE TABLE t (e ENUM(x'e9','q') CHARSET utf8mb3)");
        run("ALTER TABLE t ADD i INT");

        assertThat(text(T)).startsWith("(`e` enum(x'e9','q') COLLATE utf8mb3_general_ci,`i` int)");
        assertThat(TableState.fromText(text(T))).isEqualTo(schema.table(T));
        run("ALTER TABLE t CONVERT TO CHARSET latin1");
        assertThat(text(T)).isEqualTo("unknown: it converts the members of e");
    }

    @Test
    void anEmptyMemberIsConvertedOnlyWhereItCannotStandForInvalidBytes() {
        run("CREATE TABLE t (e ENUM('','q') CHARSET latin1)");
        run("ALTER TABLE t CONVERT TO CHARSET utf8mb3");
        run("ALTER TABLE t CONVERT TO CHARSET utf8mb4");
        assertThat(text(T)).startsWith("(`e` enum('','q'))");

        run("ALTER TABLE t CONVERT TO CHARSET utf8mb3");
        assertThat(text(T)).isEqualTo("unknown: it converts the members of e");
    }

    @Test
    void reportsTheNetEffectOfRenames() {
        assertThat(run("RENAME TABLE t TO tmp, u TO t, tmp TO u").renamedTables())
                .isEqualTo(Map.of(T, U, U, T));
        assertThat(text(T)).contains("`t_ibfk_1` FOREIGN KEY(`x`) REFERENCES `d`.`u`(`a`)");
    }

    @Test
    void reportsRenamesOfAnUnknownTableToo() {
        SchemaChange change = run("ALTER TABLE t ADD p INT NOVEL, CHANGE A B2 INT, RENAME COLUMN b TO a, RENAME v");

        assertThat(change.renamedColumns()).isEqualTo(Map.of("a", "B2", "b", "a"));
        assertThat(change.droppedTables()).containsExactly(T);
        assertThat(text(new TableName("d", "v"))).isEqualTo("unknown: baton does not know NOVEL there");
        assertThat(text(U)).contains("REFERENCES `d`.`v`(`b2`)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ADD p NOVEL",
                "ALTER TABLE t NOVEL = 1",
                "ALTER TABLE t ADD KEY (a) NOVEL",
                "ALTER TABLE t DROP missing",
                "ALTER TABLE t ADD a INT",
                "ALTER TABLE t ALTER a SET NOVEL",
                "ALTER TABLE t ADD p INT AFTER missing",
                "CREATE TABLE t (a INT) SELECT 1 AS b",
                "CREATE TABLE t LIKE missing",
                "DROP TABLE ("
            })
    void neverGuesses(String sql) {
        run(sql);

        assertThat(schema.table(T)).isInstanceOf(TableState.Unknown.class);
    }

    @Test
    void aTemporaryTableIsNotTakenForTheRealOne() {
        assertThat(run("CREATE TEMPORARY TABLE t (z INT)").tables()).isEmpty();
        assertThat(run("DROP TEMPORARY TABLE t").droppedTables()).isEmpty();
        LoggedStatement alter =
                new LoggedStatement(new SqlText("ALTER TABLE t ADD y INT"), "d", 8, 45, true, true, false);

        assertThat(SchemaChange.of(alter, schema).tables().get(T)).isInstanceOf(TableState.Unknown.class);
    }

    @Test
    void withOnlyALogItKnowsWhatTheLogSays() {
        schema = new SourceSchema(false, true);
        run("CREATE DATABASE IF NOT EXISTS d");
        run("CREATE TABLE IF NOT EXISTS t (a INT) CHARSET latin1");
        run("CREATE TABLE D.U (a INT) CHARSET latin1");

        assertThat(schema.table(T)).isInstanceOf(TableState.Unknown.class);
        assertThat(text(U)).isEqualTo("(`a` int) COLLATE latin1_swedish_ci");
    }

    @Test
    void aTableMapThatDiffersIsFound() {
        run("CREATE TABLE v (a INT NOT NULL)");
        SourceTable table = (SourceTable) requireNonNull(schema.table(new TableName("d", "v")));
        WireType wire = new WireType(ColumnType.INT, 0);
        SourceColumn same = new SourceColumn(wire, false, false, null, "a", null, null, 0);

        assertThat(table.mismatch(new TableMap(T, false, List.of(same)))).isNull();
        assertThat(table.mismatch(new TableMap(T, false, List.of(same, same)))).contains("2 columns");
        for (SourceColumn other : List.of(
                new SourceColumn(new WireType(ColumnType.BIGINT, 0), false, null, null, null, null, null, 0),
                new SourceColumn(wire, true, null, null, null, null, null, 0),
                new SourceColumn(wire, false, true, null, null, null, null, 0),
                new SourceColumn(wire, false, null, null, "b", null, null, 0))) {
            assertThat(table.mismatch(new TableMap(T, false, List.of(other)))).startsWith("column 1, a, has ");
        }
    }

    @Test
    void anyWordsGiveAStateThatCanBeStored() {
        List<String> words = List.of("""
                ADD ADD DROP MODIFY CHANGE RENAME ALTER COLUMN TO a b z z ( ) , , INT INT CHAR(3) KEY UNIQUE FOREIGN \
                REFERENCES u CONSTRAINT DEFAULT AS AFTER FIRST 'x' ' ` 1.5 CHARSET CONVERT PARTITION""".split(" ", -1));
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            String sql = random.ints(1 + random.nextInt(6), 0, words.size())
                    .mapToObj(words::get)
                    .collect(Collectors.joining(
                            " ", random.nextInt(4) == 0 ? "CREATE TABLE n (" : "ALTER TABLE t ", ""));
            for (TableState state :
                    SchemaChange.of(logged(sql), schema).tables().values()) {
                assertThat(TableState.fromText(state.toText()).toText()).as(sql).isEqualTo(state.toText());
            }
        }
    }

    @Test
    void holdsOneStateForEachTableHoweverManyStatementsCome() {
        int tables = 1000;
        for (int i = 0; i < tables; i++) {
            run("CREATE TABLE n" + i + " (id INT, FOREIGN KEY (id) REFERENCES t (a))");
        }
        for (int i = 0; i < 10 * tables; i++) {
            run("RENAME TABLE n" + i + " TO n" + (i + tables));
        }

        assertThat(schema.tables()).hasSize(tables + 2);
        assertThat(schema.childrenOf(T)).hasSize(tables + 1);
        run("DROP DATABASE d");
        assertThat(schema.tables()).isEmpty();
        assertThat(schema.childrenOf(T)).isEmpty();
    }

    private SchemaChange run(String sql) {
        SchemaChange change = SchemaChange.of(logged(sql), schema);
        schema.apply(change);
        return change;
    }

    private static LoggedStatement logged(String sql) {
        return new LoggedStatement(new SqlText(sql), "d", 8, 45, true, false, false);
    }

    private String text(TableName name) {
        return requireNonNull(schema.table(name)).toText();
    }
}
