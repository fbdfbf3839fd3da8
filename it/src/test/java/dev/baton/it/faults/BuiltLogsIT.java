package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuiltLogsIT extends OnSharedServers {
    private static final String IGNORE_B = "--replicate-ignore-table=app.b";
    private static final int XID_EVENT_LENGTH = 31;

    private final BuiltLog log = new BuiltLog("8.0.30");

    @BeforeEach
    void createTables() {
        target.run("CREATE DATABASE app; CREATE TABLE app.a (n INT); CREATE TABLE app.b (n INT)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void tableIdsHave48Bits(String writer) throws IOException {
        long high = (1L << 32) + 7;
        log.begin().map(7, "a").map(high, "b").insert(high, 2).insertLast(7, 1).commit();
        apply(writer).assertSuccess();
        assertRows("1", "2");
    }

    @Test
    void filteredTableLosesOnlyItsOwnRows() throws IOException {
        log.begin().map(1, "a").map(2, "b").insert(1, 1).insertLast(2, 2);
        log.map(1, "b").map(2, "a").insert(1, 3).insertLast(2, 4).commit();
        apply(IGNORE_B).assertSuccess();
        assertRows("1; 4", "");
    }

    @Test
    void idMayMapItsTableTwiceButNoOtherTable() throws IOException {
        log.begin().map(1, "a").map(1, "a").insertLast(1, 1).commit();
        log.begin().map(1, "a").map(1, "b").insertLast(1, 2).commit();
        apply().assertStopped("error 13117");
        assertRows("1", "");
    }

    @Test
    void xaTransactionThatIsAllFilteredStopsOnlyNativeSemantics() throws IOException {
        log.query("XA START X'61',X'',1").map(1, "b").insertLast(1, 1).query("XA END X'61',X'',1");
        ByteSink xid = new ByteSink().u8(0).littleEndian(1, 4).littleEndian(1, 4);
        log.event(EventType.XA_PREPARE, 0, xid.zeros(4).text("a"));
        log.query("XA COMMIT X'61',X'',1").transaction(2);
        apply(IGNORE_B, "--semantics=native").assertStopped("error 3898");
        apply(IGNORE_B).assertSuccess();
        assertRows("2", "");
    }

    @Test
    void xaTransactionThatCommitsItselfIsDamaged() throws IOException {
        String commit = "XA COMMIT X'61',X'',1";
        log.transaction(1).query("XA START X'61',X'',1").query(commit);
        log.event(EventType.XA_PREPARE, 0, new ByteSink().zeros(13)).query(commit);

        apply().assertStopped("a transaction inside an XA transaction");
        assertRows("1", "");
    }

    @Test
    void statementOfEndlessTableMapsIsDamaged() throws IOException {
        log.begin();
        for (int id = 0; id <= 10_000; id++) {
            log.map(id, "a");
        }

        apply().assertStopped("more than 10000 tables");
    }

    @Test
    void idThatOnlyAnEarlierStatementMappedStopsUnlessSemanticsAreNative() throws IOException {
        log.transaction(1).begin().map(1, "a").insertLast(1, 2).insertLast(1, 3).commit();
        apply().assertStopped("table id 1");
        assertRows("1", "");
        apply("--semantics=native").assertSuccess();
        assertRows("1; 2", "");
    }

    @ParameterizedTest
    @CsvSource({"--writer=rows, safe", "--writer=sql, safe", "--writer=rows, native"})
    void oldRowsEventsAndTemporalTypesApply(String writer, String semantics) throws IOException {
        target.run("CREATE TABLE app.old (stamp TIMESTAMP, moment DATETIME, span TIME)");
        byte[] first = oldRow(1, 10000101000000L, 8385959);
        byte[] second = oldRow(Integer.MAX_VALUE, 99991231235959L, 1);
        byte[] third = oldRow(86_400, 20240229123456L, -8385959);
        int[] types = {7, 12, 11};
        BuiltLog old = new BuiltLog("5.6.10").begin();
        old.map(1, "old", types).rowsV1(EventType.WRITE_ROWS_V1, 1, 3, first, first, second);
        old.map(1, "old", types).rowsV1(EventType.UPDATE_ROWS_V1, 1, 3, first, third);
        old.map(1, "old", types).rowsV1(EventType.DELETE_ROWS_V1, 1, 3, first);
        apply(old.commit().bytes(), writer, "--semantics=" + semantics).assertSuccess();
        try (Session session = target.session()) {
            session.execute("SET time_zone = '+00:00'");
            assertThat(session.column("SELECT CONCAT_WS('|', stamp, moment, span) FROM app.old ORDER BY stamp"))
                    .containsExactly(
                            "1970-01-02 00:00:00|2024-02-29 12:34:56|-838:59:59",
                            "2038-01-19 03:14:07|9999-12-31 23:59:59|00:00:01");
        }
    }

    private static byte[] oldRow(long seconds, long dateDigits, long timeDigits) {
        return new ByteSink()
                .littleEndian(seconds, 4)
                .littleEndian(dateDigits, 8)
                .littleEndian(timeDigits, 3)
                .toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void loggedRollbacksUndoTheirRows(String writer) throws IOException {
        log.transaction(1).begin().map(1, "a").insertLast(1, 2).query("SAVEPOINT `a``; b`");
        log.map(1, "a").insertLast(1, 3).query("ROLLBACK TO `a``; b`");
        log.map(1, "a").insertLast(1, 4).commit();
        log.begin().map(1, "a").insertLast(1, 5).query("ROLLBACK").transaction(6);
        apply(writer).assertSuccess();
        assertRows("1; 2; 4; 6", "");
    }

    @Test
    void incidentStopsUntilItIsSkipped() throws IOException {
        ByteSink lostEvents = new ByteSink().littleEndian(1, 2).u8(0);
        log.transaction(1).event(EventType.INCIDENT, 0, lostEvents).transaction(2);
        apply().assertStopped("error 13119");
        assertRows("1", "");
        apply("--replica-skip-errors=13119").assertSuccess();
        assertRows("1; 2", "");
    }

    @ParameterizedTest(name = "type {0}, ignorable {1}")
    @CsvSource({"21, true, true", "28, true, true", "21, false, false", "200, true, false", "200, false, false"})
    void unknownEventPassesOnlyIfItsWriterKnewItAsIgnorable(int type, boolean ignorable, boolean passes)
            throws IOException {
        int flags = ignorable ? Event.FLAG_IGNORABLE : 0;
        log.transaction(1).begin().map(1, "a").insertLast(1, 2);
        log.event(type, flags, new ByteSink()).commit();
        log.event(type, flags, new ByteSink()).transaction(3);
        if (passes) {
            apply().assertSuccess();
        } else {
            apply().assertStopped("type " + type);
        }
        assertRows(passes ? "1; 2; 3" : "1", "");
    }

    @Test
    void wrongChecksumStopsBeforeItsTransaction() throws IOException {
        byte[] bytes = log.transaction(1).transaction(2).bytes();
        bytes[bytes.length - XID_EVENT_LENGTH - Event.CHECKSUM_LENGTH - 1] ^= 1;
        apply(bytes).assertStopped("checksum");
        assertRows("1", "");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, XID_EVENT_LENGTH, XID_EVENT_LENGTH + 10})
    void truncatedFileStopsAndTheWholeOneAppliesOnce(int missing) throws IOException {
        byte[] whole = log.transaction(1).transaction(2).bytes();
        apply(Arrays.copyOf(whole, whole.length - missing)).assertStopped("ends inside");
        assertRows("1", "");
        apply().assertSuccess();
        apply().assertSuccess();
        assertRows("1; 2", "");
    }

    @Test
    void relayFileWithGtidsAppliesOnce() throws IOException {
        source.run(
                "CREATE DATABASE d; CREATE TABLE d.t (n INT); INSERT INTO d.t VALUES (1); ALTER TABLE d.t ADD KEY (n)");
        target.run("DROP DATABASE app");
        Path relay = link.relayDir();
        Baton.fetchAll(source, relay);
        List<String> command = new ArrayList<>(List.of("apply", "--target=" + target.url()));
        Files.readAllLines(relay.resolve("default/relay.index"))
                .forEach(name ->
                        command.add(relay.resolve("default").resolve(name).toString()));
        Baton.run(command).assertSuccess();
        Baton.run(command).assertSuccess();
        link.assertEqual();
    }

    private Baton.Result apply(String... options) throws IOException {
        return apply(log.bytes(), options);
    }

    private Baton.Result apply(byte[] bytes, String... options) throws IOException {
        Path file = Files.write(servers.newFolder().resolve("binlog.000001"), bytes);
        List<String> command = new ArrayList<>(List.of("apply", "--target=" + target.url(), file.toString()));
        command.addAll(List.of(options));
        return Baton.run(command);
    }

    private void assertRows(String inA, String inB) {
        assertThat(target.value("SELECT n FROM app.a ORDER BY n")).isEqualTo(inA);
        assertThat(target.value("SELECT n FROM app.b ORDER BY n")).isEqualTo(inB);
    }
}
