package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One transaction far larger than the heap. Past 4 GiB, the positions in event headers wrap around. */
@EnabledIfSystemProperty(
        named = "baton.hugeMiB",
        matches = "\\d+",
        disabledReason = "It needs three times its size on disk")
class HugeTransactionIT {
    private static final long MIB = 1 << 20;
    private static final int SIZE_MIB = Integer.getInteger("baton.hugeMiB", 0);
    private static final Duration TIMEOUT = Duration.ofMinutes(30);
    private static final String CONTENT =
            "SELECT n, CRC32(v), (SELECT COUNT(*) FROM app.steps), (SELECT SUM(n) FROM app.steps) FROM app.t";

    /** Header, position and checksum. */
    private static final int ROTATE_OVERHEAD = 19 + 8 + 4;

    @ParameterizedTest(name = "GTIDs {0}")
    @ValueSource(booleans = {false, true})
    void itArrivesWholeInA256MbHeap(boolean gtids, @TempDir Path relayDir) {
        try (Server source = Server.start(Server.ANY_SERIES, gtids ? List.of() : Server.GTIDS_OFF);
                Server target = Server.start()) {
            // Only saves time: the target would log each image again.
            target.run("SET GLOBAL binlog_row_image = MINIMAL");
            Position end = commitHugeTransaction(source);
            source.run("INSERT INTO app.steps VALUES (-1)");
            assertThat(end.offset()).isGreaterThan(SIZE_MIB * MIB);

            Link link = new Link(source, target, relayDir.resolve("whole"));
            try (BatonProcess baton =
                    link.start("--until-caught-up", "--source-ssl-mode=DISABLED", "--relay-log-space-limit=64M")) {
                Await.until("baton exits", TIMEOUT, () -> {
                    requireNoPartOfIt(target);
                    return !baton.process().isAlive();
                });
                baton.await().assertSuccess();
            }
            assertThat(target.value(CONTENT)).isEqualTo(source.value(CONTENT));

            source.run("INSERT INTO app.steps VALUES (-2)");
            link.catchUp().assertSuccess();
            assertThat(target.value(CONTENT)).isEqualTo(source.value(CONTENT));
            if (!gtids) {
                goesOnFrom(end, link);
            }
        }
    }

    /** Each update logs an unchanged BLOB twice, so the log is huge while the servers store next to nothing. */
    private static Position commitHugeTransaction(Server source) {
        source.run("""
                CREATE DATABASE app; CREATE TABLE app.steps (n INT);
                CREATE TABLE app.t (id INT PRIMARY KEY, n INT, v LONGBLOB);
                INSERT INTO app.t VALUES (1, 0, REPEAT(RANDOM_BYTES(1024), 1024))""");
        String file = source.position().file();
        try (Session session = source.session()) {
            session.execute("SET GLOBAL max_binlog_size = " + 4 * MIB, "BEGIN");
            for (int step = 0; step < SIZE_MIB / 2; step++) {
                session.execute("UPDATE app.t SET n = n + 1", "INSERT INTO app.steps VALUES (" + step + ")");
            }
            session.execute("COMMIT");
        }
        long size = Long.parseLong(source.records("SHOW BINARY LOGS").get(0).get("File_size"));
        return new Position(file, size - ROTATE_OVERHEAD - file.length(), "");
    }

    private static void requireNoPartOfIt(Server target) {
        if (!target.value("SELECT 1 FROM information_schema.tables WHERE table_name = 'steps'")
                .isEmpty()) {
            assertThat(target.value("SELECT COUNT(*) FROM app.steps WHERE n >= 0"))
                    .isIn("0", Integer.toString(SIZE_MIB / 2));
        }
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }

    /** A replica can ask only for an offset of 32 bits. */
    private static void goesOnFrom(Position end, Link link) {
        link.target()
                .run(
                        "DELETE FROM app.steps WHERE n < 0; UPDATE baton.checkpoint SET source_file_created = 0, source_file = '%s', source_offset = %d"
                                .formatted(end.file(), end.offset()));
        Link later = new Link(link.source(), link.target(), link.relayDir().resolveSibling("later"));
        later.catchUp("--source-ssl-mode=DISABLED").assertSuccess();
        assertThat(link.target().value(CONTENT)).isEqualTo(link.source().value(CONTENT));
    }
}
