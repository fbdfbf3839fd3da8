package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows: where they go, what marks their origin, and what stops them. */
class RoutesIT extends OnShards {
    @ParameterizedTest
    @CsvSource({"rows, FULL", "rows, MINIMAL", "sql, FULL", "sql, MINIMAL"})
    void overlappingKeysMergeUnderTheirOrigin(String writer, String image) {
        options.addAll(List.of("--route=shard_%.%->shop.%", ORIGIN, "--writer=" + writer));
        create(2, "id INT AUTO_INCREMENT PRIMARY KEY, code INT UNIQUE, doc JSON");
        for (int shard = 1; shard <= 2; shard++) {
            on(shard, """
                    SET binlog_row_image = %s, binlog_row_value_options = PARTIAL_JSON;
                    CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE);
                    CREATE TABLE log (n INT DEFAULT 7);
                    SET sql_generate_invisible_primary_key = ON; CREATE TABLE hidden (n INT);
                    INSERT INTO t VALUES (1, 1, '{"a": 1, "pad": "some text"}'), (2, 2, NULL); INSERT INTO child VALUES (1, 1), (2, 2);
                    INSERT INTO log VALUES (7), (7); INSERT INTO hidden VALUES (1), (2)""".formatted(image));
        }
        on(1, "SET binlog_row_image = " + image + """
                , binlog_row_value_options = PARTIAL_JSON;
                UPDATE t SET code = 9, doc = JSON_SET(doc, '$.a', 2) WHERE id = 1; DELETE FROM t WHERE id = 2;
                DELETE FROM log; DELETE FROM hidden WHERE n = 1""");

        catchUp("all").assertSuccess();

        assertMerged(2, "id, code, doc");
        assertThat(target.value("SELECT origin, id FROM shop.child ORDER BY 1, 2"))
                .isEqualTo("all:shard_1, 1; all:shard_2, 1; all:shard_2, 2");
        assertThat(target.value("SELECT origin, n FROM shop.log")).isEqualTo("all:shard_2, 7; all:shard_2, 7");
        assertThat(target.value("SELECT origin, n FROM shop.hidden ORDER BY 1, 2"))
                .isEqualTo("all:shard_1, 2; all:shard_2, 1; all:shard_2, 2");
    }

    @Test
    void theSourceColumnMayStandAnywhereInATableMadeBeforehand() {
        target.run(
                "CREATE DATABASE shop; CREATE TABLE shop.t (origin CHAR(5) CHARSET latin1, id INT, n INT, PRIMARY KEY (origin, id))");
        create(2, "id INT PRIMARY KEY, n INT");
        on(1, "INSERT INTO t VALUES (1, 10)");
        on(2, "INSERT INTO t VALUES (1, 20); UPDATE t SET n = 21");

        catchUp("c1", "--source-column=orign").assertStopped("has no column orign");
        catchUp("c1", ORIGIN).assertStopped("cannot take the origin 'c1:shard_1'");
        target.run("ALTER TABLE shop.t MODIFY origin ENUM('c1:shard_1', 'c2:shard_2')");
        catchUp("c1 c2", ORIGIN).assertSuccess();

        assertThat(target.value("SELECT * FROM shop.t")).isEqualTo("c1:shard_1, 1, 10; c2:shard_2, 1, 21");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void aCollidingKeyStopsAndOverwritesNothing(String writer) {
        create(2, "id INT PRIMARY KEY, n INT");
        on(1, "INSERT INTO t VALUES (77, 1)");
        on(2, "INSERT INTO t VALUES (5, 2); INSERT INTO t VALUES (77, 2)");
        catchUp("c1").assertSuccess();

        catchUp("c2", "--writer=" + writer)
                .assertStopped("error 1062")
                .assertStopped("collides in shop.t")
                .assertStopped("c1:shard_1.t")
                .assertStopped("'77' for key 't.PRIMARY'");

        assertThat(target.value("SELECT * FROM shop.t")).isEqualTo("5, 2; 77, 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id INT PRIMARY KEY, sku INT                  | true
            id INT PRIMARY KEY, sku INT                  | false
            id INT PRIMARY KEY                           | false
            id INT PRIMARY KEY, total INT, sku INT DEFAULT 1 | false
            item INT PRIMARY KEY, price DATE             | false
            """)
    void aMatchOfAnotherShapeStops(String definitions, boolean createIsLogged) {
        String tables = "CREATE DATABASE app; CREATE TABLE app.orders_1 (id INT PRIMARY KEY, total INT);"
                + "CREATE TABLE app.orders_items (" + definitions + ")";
        if (createIsLogged) {
            source.run(tables);
        } else {
            source.runUnlogged(tables);
            target.run("CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY, total INT)");
        }
        source.run("INSERT INTO app.orders_1 VALUES (1, 5); INSERT INTO app.orders_items ("
                + definitions.split(" ", -1)[0] + ") VALUES (2)");
        options.add("--route=app.orders_%->shop.t");

        catchUp("all").assertStopped("--replicate-ignore-table=app.orders_items");
        catchUp("all", "--replicate-ignore-table=app.orders_items").assertSuccess();

        assertThat(ids()).isEqualTo("1");
        assertThat(target.value("SELECT source_table FROM baton.feed")).isEqualTo("orders_1");
    }

    @Test
    void aCopyStopsAtAShardOfAnotherChannelThatHasFewerColumns() {
        options.remove("--start=earliest");
        create(2, "id INT PRIMARY KEY, n INT");
        on(2, "ALTER TABLE t DROP n; INSERT INTO t VALUES (2)");
        catchUp("c1").assertSuccess();

        catchUp("c2").assertStopped("has another shape: (id), not (id, n)");

        assertThat(ids()).isEqualTo("NULL");
    }

    @Test
    void aShardThatJoinsLateReplaysItsPastOntoTheAlteredTable() {
        source.run("CREATE DATABASE shard_1; CREATE DATABASE shard_2");
        for (int shard = 1; shard <= 2; shard++) {
            on(shard, """
                    CREATE TABLE t (id INT PRIMARY KEY, old INT, n INT); INSERT INTO t VALUES (%1$d, 0, 1);
                    ALTER TABLE t ADD note VARCHAR(9) DEFAULT 'none' AFTER id; INSERT INTO t VALUES (1%1$d, 'a', 0, 2);
                    ALTER TABLE t DROP old, CHANGE n amount BIGINT; INSERT INTO t VALUES (2%1$d, 'b', 1e12);
                    CREATE VIEW shop_t AS SELECT id FROM t""".formatted(shard));
        }
        catchUp("c1").assertSuccess();
        catchUp("c2").assertSuccess();

        assertThat(columns()).isEqualTo("id,note,amount");
        assertMerged(2, "id, note, amount");
    }

    @Test
    void twoRewritesShareATableAndItsPrograms() {
        options.remove(ROUTE);
        options.addAll(List.of("--replicate-rewrite-db=shard_1->shop", "--replicate-rewrite-db=shard_2->shop"));
        create(2, "id INT PRIMARY KEY");
        for (int shard = 1; shard <= 2; shard++) {
            on(shard, """
                    INSERT INTO t VALUES (%1$d); ALTER TABLE t ADD n INT; INSERT INTO t VALUES (1%1$d, 1);
                    CREATE PROCEDURE p() SELECT 1; CREATE VIEW v AS SELECT id FROM t;
                    CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 3""".formatted(shard));
        }
        on(1, "DROP PROCEDURE p; CREATE PROCEDURE p() SELECT 2");
        on(2, "DROP PROCEDURE p; CREATE PROCEDURE p() SELECT 3; DROP DATABASE shard_2");

        catchUp("all").assertStopped("conflicting").assertStopped("SELECT 2").assertStopped("SELECT 3");
        catchUp("all", APPLIED).assertStopped("DROP DATABASE shard_2");

        assertThat(target.value("SELECT id FROM shop.v ORDER BY id")).isEqualTo("1; 2; 11; 12");
    }
}
