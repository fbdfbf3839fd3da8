package dev.baton.it.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class InspectIT {
    /** A type and a value, which the server stores so that inspect must spell it the same way. */
    private static final List<String> COLUMNS = """
            TINYINT|-128
            MEDIUMINT|-8388608
            BIGINT UNSIGNED|18446744073709551615
            DECIMAL(30,10)|-12345678901234567890.0123456789
            FLOAT|0.1
            DOUBLE|1.0E-300
            BIT(12)|2049
            YEAR|2155
            DATE|'2020-02-29'
            TIME(4)|'-838:59:58.0010'
            DATETIME(6)|'9999-12-31 23:59:59.999999'
            TIMESTAMP(2)|'2038-01-19 03:14:07.50'
            VARCHAR(9)|'it''s 😀\\n'
            CHAR(3) CHARSET latin1|'€é'
            TEXT CHARSET sjis|'日本'
            VARCHAR(3) CHARSET utf16|'Ж'
            BINARY(3)|X'FF0000'
            ENUM('a','é') CHARSET latin1|'é'
            SET('a','b','c')|'a,c'
            JSON|'{"a": [1, 2.5, null], "b": "é"}'
            INT|NULL""".lines().toList();

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Path relayDir = servers.newFolder();

    @Test
    void showsValuesAsTheyWereInsertedFromEveryFormOfLog() throws IOException {
        StringJoiner columns = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        StringJoiner shown = new StringJoiner(", ", "insert  ", "\n");
        for (int i = 0; i < COLUMNS.size(); i++) {
            String[] column = COLUMNS.get(i).split("\\|", -1);
            columns.add("c" + i + " " + column[0]);
            values.add(column[1]);
            shown.add("c" + i + "=" + column[1]);
        }
        source.run("""
                SET GLOBAL binlog_row_metadata = FULL; SET time_zone = '+00:00'; CREATE DATABASE app;
                CREATE TABLE app.t (%s); SET binlog_transaction_compression = ON; INSERT INTO app.t VALUES (%s);
                SET binlog_row_value_options = PARTIAL_JSON; UPDATE app.t SET c19 = JSON_REMOVE(c19, '$.b')""".formatted(columns, values));
        Baton.fetchAll(source, relayDir);
        Path file = relayDir.resolve("default/relay.000001");
        Path zipped = servers.newFolder().resolve("log.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            Files.copy(file, out);
        }

        for (Path log : List.of(relayDir, relayDir.resolve("default"), file, zipped)) {
            assertThat(Baton.run("inspect", log.toString()).assertSuccess().out())
                    .contains(shown.toString(), "+ Write_rows", "c19={remove $.b}", "4 transactions, 2 row changes");
        }
    }

    @Test
    void sumsUpAndKeepsNamesFromActingOnTheTerminal() throws IOException {
        String table = "app.`\u001B[2J\u009B\u202E`";
        source.run("""
                CREATE DATABASE app; CREATE TABLE app.quiet (a INT); CREATE TABLE %1$s (a TEXT);
                INSERT INTO app.quiet VALUES (1); INSERT INTO %1$s VALUES (CHAR(7)), (REPEAT('x', 5000));
                DELETE FROM %1$s LIMIT 1""".formatted(table));
        Baton.fetchAll(source, relayDir);

        String summary = Baton.run("inspect", "--summary", "--top=1", "--relay-dir=" + relayDir)
                .assertSuccess()
                .out();

        assertThat(summary.replaceAll(" +", " "))
                .contains("Busiest tables (1 of 2)", "app.\\u001b[2J\\u009b\\u202e 2 0 1 ", ":5 app.\\u001b")
                .doesNotContain("quiet");
        Path file = relayDir.resolve("default/relay.000001");
        byte[] bytes = Files.readAllBytes(file);
        Path torn = Files.write(servers.newFolder().resolve("torn"), Arrays.copyOf(bytes, bytes.length - 5));
        for (String form : List.of("--json=OFF", "--json")) {
            assertThat(Baton.run("inspect", form, torn.toString())
                            .assertStopped("ends inside the event")
                            .out())
                    .contains("quiet")
                    .doesNotContainPattern("[\\p{Cc}\\u202E&&[^\\n]]");
        }
    }
}
