package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.StatementPlan.Kind;
import dev.baton.applier.plan.statements.StatementPlan.Run;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.filters.TableName;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class StatementPlannerTest {
    private static final TableName A = new TableName("shop", "a");
    private static final TableName B = new TableName("shop", "b");

    @ParameterizedTest
    @CsvFileSource(resources = "changed-tables.txt", delimiter = '|')
    void findsTheTablesThatChange(String sql, String tables) {
        assertThat(new Scene("").run(sql).changed()).map(TableName::toString).containsExactly(tables.split(" ", -1));
    }

    @ParameterizedTest
    @CsvFileSource(resources = "outcomes.txt", delimiter = '|')
    void filtersAndRewrites(String rules, String sql, String safe, String asMysql) {
        Scene scene = new Scene(rules);
        assertThat(scene.outcome(sql)).isEqualTo(safe);
        scene.semantics = Semantics.NATIVE;
        assertThat(scene.outcome(sql)).isEqualTo(asMysql);
    }

    @ParameterizedTest
    @CsvFileSource(resources = "edits.txt", delimiter = '|')
    void makesAClientDoWhatAReplicaWould(int sourceVersion, String sql, String edited) {
        Scene scene = new Scene("").invokedByAnn();
        scene.sourceVersion = sourceVersion;
        scene.accounts = true;
        assertThat(scene.outcome(sql)).isEqualTo(edited);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            do-table=shop.a     | RENAME TABLE a TO old, new TO a       | add --replicate-do-table='shop.old' and
            ignore-table=shop.a | RENAME TABLE a TO old, new TO a       | add --replicate-ignore-table='shop.old' and
            wild-ignore-table=%.\\_% | ALTER TABLE _a_gho RENAME a      | narrow --replicate-wild-ignore-table=%.\\_%.
            do-table=shop.a     | UPDATE a, b SET a.v = 1, b.v = 1      | add --replicate-do-table='shop.b'
            -                   | RENAME TABLE a TO baton.a             | by hand
            do-db=shop          | ALTER EVENT e RENAME TO crm.e         | by hand
            """)
    void stopsWhereNoSplitIsExact(String rules, String sql, String advice) {
        assertThatThrownBy(() -> new Scene(rules).outcome(sql))
                .isInstanceOf(StopException.class)
                .hasMessageContaining(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE a ADD c INT                          | false | true
            CREATE TABLE IF NOT EXISTS a (i INT)             | true  | true
            TRUNCATE a                                       | true  | false
            ALTER TABLE a EXCHANGE PARTITION p WITH TABLE b  | false | false
            RENAME TABLE a TO x, b TO a, x TO b              | false | false
            RENAME TABLE a TO x, b TO a                      | false | true
            DROP PROCEDURE p                                 | false | true
            SOMETHING NEW                                    | false | false
            """)
    void saysHowToRecoverFromACrash(String sql, boolean repeatable, boolean shows) {
        Run run = new Scene("").run(sql);
        assertThat(run.kind()).isEqualTo(Kind.DDL);
        assertThat(run.repeatable()).isEqualTo(repeatable);
        assertThat(run.effectShowsInDefinitions()).isEqualTo(shows);
    }

    @Test
    void theMaskSaysWhoseAnUnqualifiedColumnIs() {
        Scene scene = new Scene("");
        scene.status.u8(9).littleEndian(0b10, 8);
        assertThat(scene.run("UPDATE a, b SET v = 1").changed()).containsExactly(B);
    }

    @Test
    void tracksTemporaryTables() {
        Scene scene = new Scene("");
        assertThat(scene.run("CREATE TEMPORARY TABLE a (i INT)").temporaryCreated())
                .containsExactly(A);
        assertThat(scene.run("DROP /*!40005 TEMPORARY */ TABLE IF EXISTS a").temporaryDropped())
                .containsExactly(A);
        scene.temporaryTables = Set.of(A);
        Run rename = scene.run("ALTER TABLE a RENAME TO b");
        assertThat(rename.kind()).isEqualTo(Kind.TEMPORARY);
        assertThat(rename.temporaryDropped()).containsExactly(A);
        assertThat(rename.temporaryCreated()).containsExactly(B);
        assertThat(scene.run("TRUNCATE a").kind()).isEqualTo(Kind.TEMPORARY);
        assertThat(scene.run("TRUNCATE b").kind()).isEqualTo(Kind.DDL);
        assertThat(scene.run("DELETE FROM a").kind()).isEqualTo(Kind.DML);
    }

    @Test
    void quotesFollowTheSqlMode() {
        String rule = "rewrite-db=crm->c2";
        String sql = "INSERT a SELECT '\\', \"crm\".b.i -- '";
        assertThat(new Scene(rule).outcome(sql)).isEqualTo("same");
        assertThat(new Scene(rule).sqlMode(1 << 20).outcome(sql)).isEqualTo("same");
        assertThat(new Scene(rule).sqlMode(1 << 20 | 4).outcome(sql)).isEqualTo("INSERT a SELECT '\\', `c2`.b.i -- '");
    }

    @ParameterizedTest
    @CsvSource({"28", "13"})
    void aTrailByteIsNotABackslashAndInvalidBytesPassThrough(int collation) {
        String sql = "INSERT a SELECT '\u0095\\', _binary'\u00ff\u0080' FROM %s.b";
        Scene scene = new Scene("rewrite-db=crm->c2").clientCollation(collation);
        Run run = (Run) scene.plan(sql.formatted("crm").getBytes(ISO_8859_1));
        assertThat(run.sql()).containsExactly(sql.formatted("`c2`").getBytes(ISO_8859_1));
    }

    @Test
    void namesAreInTheClientCharacterSet() {
        Scene scene = new Scene("rewrite-db=café->thé").clientCollation(Scene.LATIN1);
        Run run = (Run) scene.plan("TRUNCATE café.a".getBytes(ISO_8859_1));
        assertThat(run.sql()).containsExactly("TRUNCATE `thé`.a".getBytes(ISO_8859_1));
        assertThatThrownBy(() -> new Scene("rewrite-db=a->表")
                        .clientCollation(Scene.LATIN1)
                        .outcome("TRUNCATE a.a"))
                .hasMessageContaining("latin1");
    }

    @Test
    void theDatabaseFunctionKeepsItsValue() {
        Scene scene = new Scene("rewrite-db=shop->s2");
        assertThat(scene.outcome("INSERT a SELECT DATABASE()")).isEqualTo("INSERT a SELECT _utf8mb4 X'73686f70'");
        scene.database = "";
        assertThat(scene.outcome("INSERT b.a SELECT schema( )")).isEqualTo("INSERT b.a SELECT CAST(NULL AS CHAR)");
    }

    @Test
    void loadDataReadsTheSpooledFile() {
        Scene scene = new Scene("");
        String sql = "LOAD DATA INFILE '/x' REPLACE INTO TABLE `a` (i)";
        scene.load = new QueryEvent.Load(1, sql.indexOf(" INFILE"), sql.indexOf(" TABLE"), 2);
        assertThat(scene.outcome(sql)).isEqualTo("LOAD DATA LOCAL INFILE 'it''s' REPLACE INTO TABLE `a` (i)");
        assertThat(scene.run(sql).changed()).containsExactly(A);
    }

    @Test
    void aKilledStatementStopsUnlessItIsFiltered() {
        Scene scene = new Scene("ignore-table=shop.b");
        scene.errorNumber = 1317;
        assertThat(scene.outcome("DELETE FROM b")).isEqualTo("skip");
        assertThatThrownBy(() -> scene.outcome("DELETE FROM a")).hasMessageContainingAll("error 1317", "shop.a");
    }

    @Test
    void settingsComeFromTheEventAndAbsentOnesHaveTheirDefaults() {
        Scene scene = new Scene("").sqlMode(0x10000000 | 0x80 | 0x20);
        scene.status
                .u8(0)
                .littleEndian(1 << 26, 4)
                .u8(12)
                .u8(2)
                .text("a\0b\0")
                .u8(13)
                .littleEndian(42, 3);
        scene.status.u8(200).u8(7);
        Run run = scene.run("DELETE FROM a");
        assertThat(run.settings())
                .containsEntry("timestamp", "1700000000.000042")
                .containsEntry("foreign_key_checks", "0")
                .containsEntry("unique_checks", "1")
                .containsEntry("default_collation_for_utf8mb4", "45")
                .doesNotContainKey("time_zone");
        assertThat(run.settings().get("sql_mode")).startsWith("32|");
    }
}
