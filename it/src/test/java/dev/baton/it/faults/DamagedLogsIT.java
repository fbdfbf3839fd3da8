package dev.baton.it.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.it.harness.Baton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Logs that were damaged before their checksums were taken, applied to a real server. */
class DamagedLogsIT extends OnSharedServers {
    private static final String TABLE = """
            CREATE DATABASE app;
            CREATE TABLE app.t (name VARCHAR(4) CHARSET latin1, code CHAR(3), amount DECIMAL(12, 3), ratio DOUBLE,
              day DATE, span TIME(2), moment DATETIME(6), stamp TIMESTAMP(3) NULL, kind ENUM('a', 'b'), flags BIT(5),
              document JSON, shape GEOMETRY, KEY (name), KEY (amount), KEY (moment))""";

    private final List<Event> events = new ArrayList<>();
    private int channels;

    @BeforeEach
    void recordALog() throws IOException {
        source.runUnlogged(TABLE);
        target.run(TABLE);
        source.run("""
                INSERT INTO app.t VALUES ('name', 'abc', -12.5, 0.5, '2024-02-29', '-01:02:03.04', NOW(6), NOW(3), 'b', 3,
                  JSON_OBJECT('key', JSON_ARRAY(1, 2.5, 'text', NOW())), LINESTRING(POINT(0, 0), POINT(1, 1)))""");
        Path relay = link.relayDir();
        Baton.fetchAll(source, relay);
        try (EventReader reader =
                EventReader.fromStart(Files.newInputStream(relay.resolve("default/relay.000001")), "")) {
            for (Event event = reader.next(); event != null; event = reader.next()) {
                events.add(event);
            }
        }
    }

    @Test
    void malformedDocumentStopsWithItsPlaceAndNeverReachesTheTarget() throws IOException {
        Event rows = eventOf(EventType.WRITE_ROWS);
        int lengthOfText = new String(rows.bytes(), ISO_8859_1).indexOf("text") - 1;

        apply(rows, bytes -> bytes[lengthOfText] = 100)
                .assertStopped("malformed JSON")
                .assertStopped("offset " + rows.offset() + " of ");

        assertThat(target.value("SELECT COUNT(*) FROM app.t")).isEqualTo("0");
    }

    @Test
    void anyChangedByteIsAppliedOrRefusedWithItsPlaceAndLeavesTheTableSound() throws IOException {
        Random random = new Random(Long.getLong("baton.seed", 1));
        int rounds = Integer.getInteger("baton.rounds", 25);
        int applied = 0;
        for (int round = 0; round < rounds; round++) {
            Event event = eventOf(round % 4 == 0 ? EventType.TABLE_MAP : EventType.WRITE_ROWS);
            int at = random.nextInt(Event.HEADER_LENGTH, event.bodyEnd());
            Baton.Result result = apply(event, bytes -> bytes[at] = (byte) random.nextInt());
            if (result.exitStatus() == 0) {
                applied++;
            } else {
                assertThat(result.assertStopped("damaged.000001").err()).containsPattern("offset \\d+ of");
            }
        }

        assertThat(applied).isBetween(1, rounds - 1);
        assertThat(target.value("CHECK TABLE app.t")).endsWith("status, OK");
        assertThat(target.value(
                        "SELECT SUM(LENGTH(CONCAT(amount, span, moment, document)) + LENGTH(ST_AsText(shape))) > 0"
                                + " FROM app.t WHERE ST_SRID(shape) = 0"))
                .isEqualTo("1");
    }

    private Event eventOf(int type) {
        return events.stream().filter(event -> event.type() == type).findFirst().orElseThrow();
    }

    private Baton.Result apply(Event victim, Consumer<byte[]> damage) throws IOException {
        ByteSink log = new ByteSink().bytes(EventReader.magic());
        for (Event event : events) {
            if (event.offset() == victim.offset()) {
                byte[] bytes = event.bytes().clone();
                damage.accept(bytes);
                log.bytes(bytes, 0, event.bodyEnd());
                log.littleEndian(Event.checksum(bytes, event.bodyEnd()), Event.CHECKSUM_LENGTH);
            } else {
                log.bytes(event.bytes());
            }
        }
        Path file = Files.write(servers.newFolder().resolve("damaged.000001"), log.toArray());
        return Baton.run("apply", "--target=" + target.url(), "--channel=c" + channels++, file.toString());
    }
}
