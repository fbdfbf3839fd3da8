package dev.baton.it.fetch;

import static dev.baton.it.fetch.Fetching.EARLIEST;
import static dev.baton.it.fetch.Fetching.FOREVER;
import static dev.baton.it.fetch.Fetching.UNTIL_CAUGHT_UP;
import static dev.baton.it.fetch.Fetching.address;
import static dev.baton.it.fetch.Fetching.catchUp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.FetchOptions;
import dev.baton.io.source.SourceGuard;
import dev.baton.io.source.Start;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Server;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds with GTIDs on and off alike. */
abstract class FetchContract {
    @TempDir
    Path relayDir;

    Server source;
    RelayLog relay;

    abstract Server freshSource();

    @BeforeEach
    void prepare() {
        source = freshSource();
        relay = RelayLog.open(relayDir, "default", Clock.SYSTEM);
        Logs.createTable(source);
    }

    @Test
    void mysqlbinlogReadsEveryFileWhileChecksumsAreSwitched() throws IOException {
        try (Fetching fetching = Fetching.start(address(source), relay, FOREVER, EARLIEST)) {
            for (String setting : List.of("NONE", "CRC32", "NONE", "CRC32")) {
                Logs.commit(source, 8);
                source.run("SET GLOBAL binlog_checksum = " + setting);
            }
            fetching.awaitAllOf(source);
            assertThat(fetching.fetcher().status().connected()).isTrue();
        }
        Logs.assertSameEvents(relay, source);
        assertThat(Logs.files(relay)).hasSizeGreaterThan(4);
        assertThat(Logs.verifyWithMysqlbinlog(relay)).isEqualTo(32);
        assertThat(Logs.eventsOf(new LogFiles(Logs.files(relay)))).isEqualTo(Logs.eventsOf(source));
    }

    @Test
    void goesOnAfterCutsInsideTransactions() throws IOException {
        Logs.commit(source, 20);
        source.run("INSERT INTO d.t (v) SELECT REPEAT('y', 9000) FROM d.t; FLUSH BINARY LOGS");
        Logs.commit(source, 20);
        try (Proxy proxy = new Proxy(source)) {
            CompletableFuture<?> cuts = CompletableFuture.completedFuture(null);
            for (long bytes : new long[] {200_000, 30_000, 400_000, 500_000}) {
                cuts = cuts.thenCompose(unused -> proxy.afterBytes(Proxy.Direction.ANSWERS, bytes, Proxy.Wire::cut));
            }
            Fetching.start(new ServerAddress(Sandbox.HOST, proxy.port(), "root", ""), relay, UNTIL_CAUGHT_UP, EARLIEST)
                    .awaitEnd();
            assertThat(cuts).isDone();
        }
        Logs.assertSameEvents(relay, source);
        assertThat(Logs.verifyWithMysqlbinlog(relay)).isEqualTo(41);
    }

    @Test
    void outlivesACrashAndARestartOfTheSource() throws IOException {
        Logs.commit(source, 5);
        catchUp(source, relay, EARLIEST);
        source.kill();
        try (Fetching fetching = Fetching.start(address(source), relay, FOREVER, null)) {
            assertThat(fetching.fetcher().status().lastError()).contains("Cannot read from");
            source.restart();
            Logs.commit(source, 5);
            fetching.awaitAllOf(source);
            source.restart();
            Logs.commit(source, 5);
            fetching.awaitAllOf(source);
        }
        Logs.assertSameEvents(relay, source);
        assertThat(Logs.verifyWithMysqlbinlog(relay)).isEqualTo(15);
    }

    @Test
    void copiesEventsOfSeveralPackets() throws IOException {
        source.run("INSERT INTO d.t (v) VALUES (REPEAT('x', 1000))");
        List<String> events = Logs.eventsOf(source);
        long overhead = offset(events.get(events.size() - 2)) - offset(events.get(events.size() - 3)) - 1000;
        long fillsOnePacket = 0xFFFFFF - 1 - overhead;
        for (long size : List.of(fillsOnePacket - 1, fillsOnePacket, fillsOnePacket + 1, 40L << 20)) {
            source.run("INSERT INTO d.t (v) VALUES (REPEAT('x', " + size + "))");
        }
        catchUp(source, relay, EARLIEST);
        Logs.assertSameEvents(relay, source);
    }

    private static long offset(String event) {
        return Long.parseLong(event.substring(event.indexOf(':') + 1));
    }

    @Test
    void startsWhereItIsTold() throws IOException {
        Position start = source.position();
        int before = Logs.eventsOf(source).size();
        RelayLog latest = RelayLog.open(relayDir, "latest", Clock.SYSTEM);
        catchUp(source, latest, Start.parse("latest"));
        Logs.commit(source, 3);
        catchUp(source, latest, EARLIEST);
        catchUp(source, relay, Start.parse(start.file() + ":" + start.offset()));

        List<String> all = Logs.eventsOf(source);
        for (RelayLog log : List.of(latest, relay)) {
            assertThat(Logs.eventsOf(log.readerUntilNow())).isEqualTo(all.subList(before, all.size()));
            assertThat(log.received().gtids())
                    .isEqualTo(GtidSet.parse(source.position().gtids()));
        }
        RelayLog wrong = RelayLog.open(relayDir, "wrong", Clock.SYSTEM);
        assertStops(() -> catchUp(source, wrong, Start.parse(all.get(before + 1))), "No transaction starts at");
        assertStops(() -> catchUp(source, wrong, Start.parse(start.file() + ":999999")), "ends at offset");
        assertStops(() -> catchUp(source, wrong, null), "--start");
        assertThat(wrong.isStarted()).isFalse();
    }

    @Test
    void startsAfreshForACheckpointOnlyIfTheSourceHasWhatFollows() throws IOException {
        catchUp(source, relay, EARLIEST);
        Start restored = new Start.After(relay.source(), relay.received());
        int before = Logs.eventsOf(source).size();
        Logs.commit(source, 20);
        catchUp(source, relay, null);
        relay.purgeBefore(relay.received());

        catchUp(source, relay, restored);
        List<String> all = Logs.eventsOf(source);
        assertThat(Logs.eventsOf(relay.readerUntilNow())).isEqualTo(all.subList(before, all.size()));

        relay.purgeBefore(relay.received());
        List<Path> files = Logs.files(relay);
        source.purgeLogs();
        assertStops(() -> catchUp(source, relay, restored), "error 1236", "no longer has the logs");
        assertThat(Logs.files(relay)).isEqualTo(files);
    }

    @Test
    void refetchesADamagedFileOnlyIfTheSourceHasIt() throws IOException {
        Logs.commit(source, 3);
        catchUp(source, relay, EARLIEST);
        Path file = Logs.files(relay).get(0);
        damage(file);
        catchUp(source, relay, null);
        Logs.assertSameEvents(relay, source);

        damage(file);
        long size = Files.size(file);
        source.purgeLogs();
        assertStops(() -> catchUp(source, relay, null), "error 1236", "is damaged at offset");
        assertThat(file).hasSize(size);
    }

    private static void damage(Path file) throws IOException {
        try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "rw")) {
            content.seek(content.length() / 2);
            content.writeLong(0x1234_5678_9ABC_DEF0L);
        }
    }

    @Test
    void stopsIfTheSourceLostTransactionsEvenAfterReusingTheirNumbers() {
        Logs.commit(source, 3);
        catchUp(source, relay, EARLIEST);
        long second = System.currentTimeMillis() / 1000;
        Await.until("a new log gets another time", () -> System.currentTimeMillis() / 1000 > second);
        source.run(source.isAtLeast("8.4") ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");
        assertStops(() -> catchUp(source, relay, null), "error 1236", "lost transactions");
        Logs.commit(source, 9);
        assertStops(() -> catchUp(source, relay, null), "error 1236", "lost transactions");
    }

    @Test
    void refusesAnotherServerAndItsOwnServerId() {
        catchUp(source, relay, EARLIEST);
        Start foreign = new Start.After(
                new SourceIdentity("00000000-0000-0000-0000-000000000001", 1),
                new dev.baton.applier.binlog.Position(
                        GtidSet.parse("00000000-0000-0000-0000-000000000001:1"), "binlog.000001", 4));
        assertStops(() -> catchUp(source, relay, foreign), "another server");
        FetchOptions sameId = new FetchOptions(relay.source().serverId(), 1 << 20, 0, true, SourceGuard.ANY_CHANNEL);
        assertStops(() -> Fetching.start(address(source), relay, sameId, null), "error 13117", "--server-id");
    }

    @Test
    void stopsWhenAnotherReplicaTakesItsServerId() {
        FetchOptions options = new FetchOptions(77, 1 << 20, 0, false, SourceGuard.ANY_CHANNEL);
        Fetching first = Fetching.start(address(source), relay, options, EARLIEST);
        first.awaitAllOf(source);
        try (Fetching unused =
                Fetching.start(address(source), RelayLog.open(relayDir, "twin", Clock.SYSTEM), options, EARLIEST)) {
            assertStops(first::awaitEnd, "error 1236", "its own --server-id");
        }
    }

    @Test
    void logsInWithAPasswordAndNeverPrintsIt() throws IOException {
        source.runUnlogged("SET NAMES utf8mb4; CREATE USER fetcher IDENTIFIED BY 'sésame 密'");
        ServerAddress account = new ServerAddress(source.host(), source.port(), "fetcher", "sésame 密");
        assertStops(() -> Fetching.start(account, relay, UNTIL_CAUGHT_UP, EARLIEST), "REPLICATION SLAVE");
        source.runUnlogged("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO fetcher");
        Fetching.start(account, relay, UNTIL_CAUGHT_UP, EARLIEST).awaitEnd();
        Logs.assertSameEvents(relay, source);

        ServerAddress wrong = new ServerAddress(source.host(), source.port(), "fetcher", "letmein");
        assertThatThrownBy(() -> Fetching.start(wrong, relay, UNTIL_CAUGHT_UP, null))
                .hasMessageContaining("error 1045")
                .hasMessageNotContaining("letmein");
    }

    @Test
    void keepsToTheSpaceLimitAndStillPassesALargerTransaction() throws IOException {
        Logs.commit(source, 40);
        source.run("INSERT INTO d.t (v) SELECT v FROM d.t");
        Logs.commit(source, 10);
        long limit = 40_000;
        try (Fetching fetching = Fetching.start(
                address(source), relay, new FetchOptions(0, 1 << 30, limit, true, SourceGuard.ANY_CHANNEL), EARLIEST)) {
            Await.until("the limit is near", () -> relay.sizeBytes() > limit * 3 / 4);
            assertThat(relay.sizeBytes()).isLessThan(limit + 4000);
            assertThat(fetching.run()).isNotDone();
            Await.until("all is fetched", () -> {
                relay.purgeBefore(relay.received());
                return fetching.run().isDone();
            });
        }
        assertThat(Fetching.hasReached(relay, source.position())).isTrue();
    }

    static void assertStops(Runnable action, String... texts) {
        assertThatThrownBy(action::run).isInstanceOf(StopException.class).hasMessageContainingAll(texts);
    }
}
