package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a statement reaches beyond the tables that it names as changed. */
class ReachIT extends OnShards {
    @Test
    void aStatementStopsWhereItReachesWhatTheRulesLeaveOut() {
        options.clear();
        options.addAll(List.of("--start=earliest", "--replicate-ignore-table=d.left_out"));
        String leftOut = "CREATE DATABASE d; CREATE TABLE d.left_out (id INT)";
        source.runUnlogged(leftOut + "; INSERT INTO d.left_out VALUES (7)");
        target.run(leftOut);
        source.run("""
                USE d; SET binlog_format = STATEMENT;
                CREATE TABLE t (id INT, left_out INT); CREATE TABLE u (id INT); CREATE VIEW v AS SELECT id FROM left_out;
                CREATE TRIGGER copies AFTER INSERT ON u FOR EACH ROW INSERT INTO left_out VALUES (NEW.id);
                INSERT INTO t (id, left_out) VALUES (1, 1);
                INSERT INTO t (id) SELECT id FROM left_out; INSERT INTO t (id) SELECT id FROM v; INSERT INTO u VALUES (2)""");
        catchUp("all").assertStopped("d.left_out, which the filters leave out");
        catchUp("all", APPLIED).assertStopped("d.left_out, which the filters leave out");
        catchUp("all", APPLIED).assertStopped("d.left_out, which the filters leave out");
        catchUp("all", APPLIED).assertSuccess();
        assertThat(target.value("SELECT id FROM d.t UNION ALL SELECT id FROM d.left_out"))
                .isEqualTo("1");
    }

    @Test
    void aNativeDropDatabaseUnderARewriteDropsOnlyWhatItNames() {
        options.clear();
        options.addAll(List.of("--semantics=native", "--replicate-rewrite-db=a->b", "--start=earliest"));
        String create = "CREATE DATABASE %1$s; CREATE TABLE %1$s.t (id INT PRIMARY KEY);";
        source.runUnlogged(create.formatted("a"));
        target.run(create.formatted("a") + create.formatted("b"));
        source.run("INSERT INTO a.t VALUES (1); DROP DATABASE a");
        catchUp("all").assertSuccess();
        assertThat(target.value("SELECT id FROM b.t")).isEqualTo("1");
        assertThat(target.value("SHOW DATABASES LIKE 'a'")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--replicate-rewrite-db=a->b", "--route=a.%->b.%"})
    void aViewOnANarrowedTableStopsAStatementUnderAnyName(String renaming) {
        options.clear();
        options.addAll(List.of("--start=earliest", renaming, "--ignore-events=a.t:delete"));
        source.run("""
                CREATE DATABASE a; USE a; CREATE TABLE t (id INT); CREATE TABLE u (id INT); INSERT INTO t VALUES (1), (2);
                CREATE VIEW v AS SELECT id FROM t; SET binlog_format = STATEMENT; INSERT INTO u SELECT id FROM v""");

        catchUp("all").assertStopped("only some rows or columns");

        assertThat(target.value("SELECT COUNT(*) FROM b.u")).isEqualTo("0");
    }

    @Test
    void aStatementThatIsLeftOutStopsWhereItWritesAReplicatedTable() {
        options.clear();
        options.addAll(List.of("--start=earliest", "--replicate-do-table=d.kept"));
        source.run("""
                CREATE DATABASE d; USE d; CREATE TABLE kept (id INT); CREATE TABLE reader (id INT); CREATE TABLE writer (id INT);
                CREATE VIEW v AS SELECT id FROM kept;
                CREATE TRIGGER looks BEFORE INSERT ON reader FOR EACH ROW SET NEW.id = (SELECT MAX(id) FROM kept FOR UPDATE);
                CREATE PROCEDURE note() INSERT INTO kept VALUES (1) ON DUPLICATE KEY UPDATE id = 2;
                CREATE TRIGGER calls AFTER INSERT ON writer FOR EACH ROW CALL note();
                SET binlog_format = STATEMENT; INSERT INTO reader SELECT id FROM v; INSERT INTO reader VALUES (1)""");
        catchUp("all").assertSuccess();

        source.run("USE d; SET binlog_format = STATEMENT; INSERT INTO writer VALUES (1); UPDATE v SET id = 3");
        catchUp("all").assertStopped("has written d.kept");
        catchUp("all", APPLIED).assertStopped("has written d.kept");
        catchUp("all", APPLIED).assertSuccess();
    }

    @Test
    void theLogShowsThatAHiddenTriggerHasUsedAReplicatedDatabase() {
        options.clear();
        options.addAll(List.of("--start=earliest", "--replicate-do-db=d"));
        source.run("""
                CREATE DATABASE d; CREATE TABLE d.kept (id INT); CREATE DATABASE other; CREATE TABLE other.t (id INT);
                USE d; SET binlog_format = STATEMENT; INSERT INTO other.t SELECT id FROM kept""");
        catchUp("all").assertSuccess();

        source.run("""
                CREATE TRIGGER other.g AFTER INSERT ON other.t FOR EACH ROW INSERT INTO d.kept VALUES (1);
                USE d; SET binlog_format = STATEMENT; INSERT INTO other.t VALUES (1); DROP TRIGGER other.g""");
        catchUp("all").assertStopped("may have written database d");
    }
}
