package dev.baton.it.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.io.Folders;
import dev.baton.io.relay.RelayLog;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Fills a source's log, and compares a relay log with it. An event is named by its file and end position. */
final class Logs {
    private static final Set<String> OUTSIDE_TRANSACTIONS = Set.of("Format_desc", "Previous_gtids", "Rotate", "Stop");

    private Logs() {}

    static void createTable(Server source) {
        source.run("CREATE DATABASE d; CREATE TABLE d.t (id INT AUTO_INCREMENT PRIMARY KEY, v LONGBLOB)");
    }

    /** Each transaction has three statements and takes about 3 kB. */
    static void commit(Server source, int transactions) {
        String insert = "INSERT INTO d.t (v) VALUES (REPEAT('x', 900))";
        try (Session session = source.session()) {
            for (int i = 0; i < transactions; i++) {
                session.execute("BEGIN", insert, insert, insert, "COMMIT");
            }
        }
    }

    static List<String> eventsOf(Server source) {
        List<String> events = new ArrayList<>();
        for (Map<String, String> file : source.records("SHOW BINARY LOGS")) {
            for (Map<String, String> event : source.records("SHOW BINLOG EVENTS IN '" + file.get("Log_name") + "'")) {
                if (!OUTSIDE_TRANSACTIONS.contains(event.get("Event_type"))) {
                    events.add(event.get("Log_name") + ":" + event.get("End_log_pos"));
                }
            }
        }
        return events;
    }

    static List<String> eventsOf(EventLog log) throws IOException {
        List<String> events = new ArrayList<>();
        try (TransactionReader reader = TransactionReader.of(log)) {
            for (Event event = reader.poll(); event != null; event = reader.poll()) {
                events.add(reader.file() + ":" + event.endPosition());
            }
            assertThat(reader.isOpen()).as("ends inside a transaction").isFalse();
        }
        return events;
    }

    static void assertSameEvents(RelayLog relay, Server source) throws IOException {
        assertThat(eventsOf(relay.readerUntilNow())).isNotEmpty().isEqualTo(eventsOf(source));
    }

    static List<Path> files(RelayLog relay) throws IOException {
        return Folders.list(relay.folder(), "relay.[0-9]*");
    }

    /** Each file alone, and all that the index lists. Returns how many commits they hold. */
    static long verifyWithMysqlbinlog(RelayLog relay) throws IOException {
        List<String> index = Files.readAllLines(relay.folder().resolve("relay.index"));
        assertThat(index.stream().map(line -> relay.folder().resolve(line).normalize()))
                .containsExactlyElementsOf(files(relay));
        String program = Installation.find().program("mysqlbinlog").toString();
        long commits = 0;
        for (Path file : files(relay)) {
            String text = Programs.run(List.of(program, "--no-defaults", "--verify-binlog-checksum", file.toString()));
            assertThat(text).doesNotContain("ERROR", "WARNING");
            commits += text.lines().filter(line -> line.startsWith("COMMIT")).count();
        }
        return commits;
    }
}
