package dev.baton.it.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The server is the judge: a scan must give the images that it logs for the same rows. */
class TableScanIT {
    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();

    @Test
    void readsEachTypeAsTheServerLogsIt() throws Exception {
        assertScansAsLogged("""
                CREATE TABLE t (a TINYINT, b BIGINT UNSIGNED, c MEDIUMINT(7) ZEROFILL, d FLOAT, e FLOAT(7,2), f DOUBLE,
                  g DECIMAL(65,30), h DECIMAL(3,3), i BIT(9), j BIT(64), k YEAR, l DATE, m TIME(3), n DATETIME(6),
                  o TIMESTAMP(2) NULL, p CHAR(5) CHARSET utf16, q VARCHAR(300) CHARSET latin1, r BINARY(4), s TEXT,
                  u LONGBLOB, v ENUM('x','y'), w SET('x','y','z'), x GEOMETRY, `y``%s?` INT AS (a + 1) VIRTUAL);
                SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+05:30';
                INSERT INTO t VALUES
                  (-128, 18446744073709551615, 7, 1.23456789, 1.23, -0e0, -1e-30, 0.001, 257, ~0, 0, '2020-02-31',
                   '-838:59:58.5', '0000-00-00', '2024-10-27 02:30:00.25', 'é ', x'80ff20', x'610000', '😀', x'00',
                   'none', 'x,z', POINT(1, 2), DEFAULT),
                  (126, 0, 0, 3.4e38, -99999.99, 4.9e-324, 1e34, -0.999, 0, 1, 2155, '9999-12-31', '-00:00:00.001',
                   '9999-12-31 23:59:59.999999', 0, '', '', '', '', '', 'y', '', NULL, DEFAULT);
                INSERT INTO t VALUES ()""");
    }

    @Test
    void readsJsonWithTheTypesThatItsTextHides() throws Exception {
        String typed = """
                ,(JSON_OBJECT('b', JSON_ARRAY(1, CAST(1 AS UNSIGNED), JSON_OBJECT('x', 1.5e0, 'y', DATE'2020-01-02'),
                    JSON_ARRAY(TIME'-01:02:03.4', '2020-01-02')), 'a', TIMESTAMP'2020-01-02 03:04:05.6',
                    'c', JSON_OBJECT('d', JSON_ARRAY(CAST(REPEAT('z', 99) AS BINARY)), 'e', NULL), 'f', DATE'2021-01-01')),
                 (CAST(CAST(7 AS UNSIGNED) AS JSON)), (CAST(DATE'2020-01-02' AS JSON)), ('[5000000000]'),
                 (JSON_ARRAY(1.5, 1e0, 123456789012345678901, JSON_OBJECT('a', 2.50, 'b', 1e15)))""";
        assertScansAsLogged("""
                CREATE TABLE t (j JSON);
                INSERT INTO t VALUES ('null'), ('"é\\\\n😀"'), ('{}'), ('[[], -0.0, 1e300, 0.1, true, -32769, -1]'), (NULL),
                  ('{"bb": 18446744073709551615, "a": {"": [null, false]}}'),
                  (JSON_ARRAY(REPEAT('x', 70000), -5, 70000, JSON_ARRAY(1)))
                """ + typed);
    }

    @Test
    void cutsATableIntoRangesThatHoldEachRowOnce() throws Exception {
        source.run("""
                CREATE DATABASE app;
                CREATE TABLE app.t (a VARCHAR(5), b DATETIME(3), c DECIMAL(5,2), d ENUM('y','x'), PRIMARY KEY (a, b, c, d))
                  CHARSET utf8mb4""");
        Random random = new Random(1);
        List<String> names = List.of("a", "A ", "ä", "b", "'", "😀", "", "a\t");
        for (int i = 0; i < 150; i++) {
            source.run("INSERT IGNORE INTO app.t VALUES (%s, '2020-01-01 00:00:00.00%d', %d.5, %d)"
                    .formatted(
                            Session.quoteText(names.get(random.nextInt(names.size()))),
                            random.nextInt(3),
                            random.nextInt(3) - 1,
                            1 + random.nextInt(2)));
        }
        try (ScannedServer server = scanned();
                Connection connection = server.connect()) {
            TableDefinition table = server.definition(new TableName("app", "t"));
            List<String> whole = scan(server, KeyRange.ALL);
            for (int size : List.of(1, 7, 1000)) {
                List<String> pieces = new ArrayList<>();
                KeyRange range = KeyRange.ALL;
                do {
                    range = KeyRange.decode(new Chunker(table)
                            .next(connection, range.to(), size)
                            .encode());
                    int before = pieces.size();
                    new TableScan(table).read(connection, range, row -> pieces.add(hex(row)));
                    assertThat(pieces.size() - before).isLessThanOrEqualTo(size + 1);
                } while (!range.to().isEmpty());
                assertThat(pieces).isEqualTo(whole);
            }
        }
    }

    private void assertScansAsLogged(String script) throws Exception {
        source.run("CREATE DATABASE app CHARSET utf8mb4; USE app;" + script);
        Path relay = servers.newFolder();
        Baton.fetchAll(source, relay);
        List<String> logged = new ArrayList<>();
        LogFiles log = new LogFiles(List.of(relay.resolve("default/relay.000001")));
        try (EventLog.Cursor cursor = log.open(log.start());
                ScannedServer server = scanned()) {
            RowLayout layout = new TableScan(server.definition(new TableName("app", "t"))).layout();
            for (Event event = cursor.poll(); event != null; event = cursor.poll()) {
                if (EventType.isRows(event.type())) {
                    RowsEvent.parse(event).images(layout).stream()
                            .filter(image -> image.length() > 0)
                            .forEach(image -> logged.add(hex(image)));
                }
            }
            assertThat(scan(server, KeyRange.ALL)).isNotEmpty().isEqualTo(logged);
        }
    }

    private ScannedServer scanned() throws SQLException {
        return new ScannedServer(new ServerAddress(source.host(), source.port(), "root", ""));
    }

    private static List<String> scan(ScannedServer server, KeyRange range) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = server.connect()) {
            new TableScan(server.definition(new TableName("app", "t")))
                    .read(connection, range, row -> rows.add(hex(row)));
        }
        return rows;
    }

    /** Without the bits that fill up the null bitmap, which mean nothing. */
    private static String hex(Row row) {
        byte[] bytes = Arrays.copyOfRange(row.bytes(), row.start(), row.end());
        int columns = row.columns().size();
        bytes[(columns - 1) / 8] &= (byte) (0xFF >> (7 - (columns - 1) % 8));
        return HexFormat.of().formatHex(bytes);
    }
}
