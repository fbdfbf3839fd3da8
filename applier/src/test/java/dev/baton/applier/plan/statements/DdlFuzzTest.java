package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rows.TestTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Any statements are followed and fitted to column rules, or stop. A restart finds the same definitions. */
class DdlFuzzTest {
    private static final ApplierOptions OPTIONS = ApplierOptions.builder("test").build();

    private final Scene scene = DdlAdapterTest.scene();
    private final SourceTables fixedSource = scene.source;

    static Stream<byte[]> scripts() {
        return Stream.of(
                        "CREATE TABLE c (id SERIAL, secret VARCHAR(9) DEFAULT 'x', hint INT AS (LENGTH(secret)), a INT,"
                                + " KEY (a, secret(3) DESC), CHECK (a > 0));ALTER TABLE c CHANGE a b DECIMAL(5,2) FIRST,"
                                + " DROP KEY a, ADD (e ENUM('a','b''c') CHARSET latin1, s SET('x'));DROP TABLE c",
                        "CREATE TABLE o (id INT PRIMARY KEY, region CHAR(2));CREATE TABLE new (f INT, secret BLOB,"
                                + " CONSTRAINT x FOREIGN KEY (f) REFERENCES o (id) ON DELETE CASCADE);"
                                + "RENAME TABLE o TO k;ALTER TABLE k RENAME COLUMN id TO a;ALTER TABLE new DROP FOREIGN KEY x",
                        "CREATE TABLE k (id INT, a TEXT, b TIMESTAMP(3) NOT NULL INVISIBLE) PARTITION BY HASH (id);"
                                + "CREATE UNIQUE INDEX u ON k (id, (b + 1));CREATE TABLE IF NOT EXISTS `a``b` LIKE k;"
                                + "ALTER TABLE k CONVERT TO CHARACTER SET latin1, RENAME INDEX u TO v;DROP INDEX v ON k",
                        "CREATE VIEW v AS SELECT secret, c.* FROM c;CREATE TRIGGER g BEFORE INSERT ON c FOR EACH ROW"
                                + " SET NEW.a = NEW.secret;ANALYZE TABLE c UPDATE HISTOGRAM ON secret;DROP VIEW v;"
                                + "ALTER DATABASE shop COLLATE latin1_bin;DROP DATABASE shop")
                .map(script -> script.getBytes(ISO_8859_1));
    }

    @MethodSource("scripts")
    @FuzzTest
    void statements(byte[] script) throws SQLException {
        Map<TableName, String> stored = new HashMap<>();
        SchemaHistory history = start(stored);
        for (String sql : ("CREATE DATABASE shop CHARSET utf8mb4;" + new String(script, ISO_8859_1)).split(";", -1)) {
            adapt(sql.getBytes(ISO_8859_1), fixedSource);
            adapt(sql.getBytes(ISO_8859_1), history);
            follow(sql.getBytes(ISO_8859_1), history);
            history.endTransaction().forEach((key, text) -> stored.compute(key, (unused, old) -> text));
        }
        SchemaHistory restarted = start(stored);
        assertThat(history.names()).containsAll(restarted.names());
        for (TableName table : history.names()) {
            if (table.database().equals("shop") && table.table().matches("(?s).{1,32}")) {
                assertThat(restarted.table(table))
                        .extracting(TableState::toText)
                        .isEqualTo(history.schema().text(table));
            }
        }
        assertThat(restarted.schema().database("shop"))
                .isEqualTo(history.schema().database("shop"));
    }

    private void adapt(byte[] sql, SourceTables source) {
        scene.source = source;
        try {
            scene.plan(sql);
        } catch (StopException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }

    private static void follow(byte[] sql, SchemaHistory history) throws SQLException {
        ByteSink body = new ByteSink().littleEndian(7, 4).zeros(4).u8(4).zeros(4);
        QueryEvent query = QueryEvent.parse(
                TestTable.event(EventType.QUERY, body.text("shop").u8(0).bytes(sql)));
        try {
            history.apply(history.changeOf(query, TestTable.FORMAT.version()));
        } catch (StopException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }

    private static SchemaHistory start(Map<TableName, String> stored) {
        SchemaHistory history = new SchemaHistory(
                OPTIONS, TablePlanning.filterOf(OPTIONS, false), SourceCatalog.NONE, stored, Position.UNKNOWN);
        history.logNothing();
        history.readWith(new SchemaHistory.Reader(() -> Position.UNKNOWN, question -> false, table -> null));
        history.startAt(Position.UNKNOWN);
        return history;
    }
}
