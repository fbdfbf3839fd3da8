package dev.baton.it.check;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.filters.TableName;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import dev.baton.tools.types.Declaration;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@code explain} assumes about character sets and type declarations, against a server. */
class BuiltInCharsetsIT {
    private final Server server = Topology.fresh().target();

    @Test
    void singleByteCharsetsAndAllCollationsAreTheServers() throws SQLException {
        try (ScannedServer scanned = open()) {
            String sql = "SELECT character_set_name AS name FROM information_schema.character_sets"
                    + " WHERE maxlen = 1 AND character_set_name NOT IN ('binary', 'ascii')";
            for (Map<String, String> row : server.records(sql)) {
                assertThat(BuiltInCharsets.INSTANCE.codePoints(row.get("name"), new byte[0]))
                        .as(row.get("name"))
                        .isEqualTo(scanned.charsets().codePoints(row.get("name"), new byte[0]));
            }
            for (Map<String, String> row : server.records("SELECT id AS number FROM information_schema.collations")) {
                int id = Integer.parseInt(row.get("number"));
                assertThat(BuiltInCharsets.INSTANCE.collation(id))
                        .isEqualTo(scanned.charsets().collation(id));
            }
        }
    }

    @Test
    void declarationsMeanWhatTheyDoToTheServer() throws SQLException {
        List<String> types = List.of("""
                BOOL;INTEGER(5) ZEROFILL;INT8 NOT NULL DEFAULT -1;NUMERIC;DEC(7);FIXED(7,2) UNSIGNED;REAL;FLOAT(24)
                FLOAT(25);DOUBLE PRECISION(9,3);BIT;YEAR;TIME(3);TIMESTAMP(6) NULL;CHAR;NCHAR(3);NATIONAL VARCHAR(3)
                CHARACTER VARYING(9) CHARSET utf8;VARCHAR(3) COLLATE latin1_bin;CHAR(3) CHARACTER SET binary;VARBINARY(300)
                TEXT(63);TEXT(64);BLOB(65536);LONGTEXT CHARSET gbk;ENUM('it''s', "b ", 'c,d');JSON
                SET('1','2','3','4','5','6','7','8','9');POINT SRID 4326;GEOMETRYCOLLECTION""".split("[;\n]", -1));
        server.run("CREATE DATABASE app COLLATE utf8mb4_0900_ai_ci; CREATE TABLE app.t "
                + IntStream.range(0, types.size())
                        .mapToObj(i -> "c" + i + " " + types.get(i))
                        .collect(Collectors.joining(",", "(", ")")));
        try (ScannedServer scanned = open()) {
            List<ColumnDefinition> columns = requireNonNull(scanned.definition(new TableName("app", "t")))
                    .columns();
            for (int i = 0; i < types.size(); i++) {
                assertThat(Declaration.column("c" + i, types.get(i)))
                        .as(types.get(i))
                        .usingRecursiveComparison()
                        // A declaration keeps its default as typed, apart from the column.
                        .ignoringFields("sqlType", "defaultValue")
                        .isEqualTo(columns.get(i));
            }
        }
    }

    private ScannedServer open() throws SQLException {
        return new ScannedServer(new ServerAddress(server.host(), server.port(), "root", ""));
    }
}
