package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions that span restarts, or are too large for one statement, one batch or the heap. */
class TransactionsIT extends OnSharedServers {
    private static final String COUNT = "SELECT COUNT(*) FROM app.t";

    @BeforeEach
    void createTable() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT AUTO_INCREMENT PRIMARY KEY, n INT, v LONGBLOB)");
    }

    private void prepare(String xid, String statements) {
        source.run("USE app; XA START '%1$s'; %2$s; XA END '%1$s'; XA PREPARE '%1$s'".formatted(xid, statements));
    }

    /** In a process, which has the heap that baton promises to live in. */
    private void catchUpInSmallHeap() {
        try (BatonProcess baton = link.start("--until-caught-up")) {
            baton.await().assertSuccess();
        }
    }

    private void assertSameChecksum() {
        String checksum = "SELECT COUNT(*), SUM(CRC32(CONCAT_WS(',', id, n, v))) FROM app.t";
        assertThat(target.value(checksum)).isEqualTo(source.value(checksum));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql", "--preserve-gtids"})
    void preparedXaOutlivesBatonAndItsRelayLog(String option) {
        prepare("kept", "INSERT INTO t (n) VALUES (1); UPDATE t SET n = 2 WHERE id = 1");
        prepare("undone", "INSERT INTO t (n) VALUES (3)");
        link.catchUp(option).assertSuccess();
        assertThat(target.value(COUNT)).isEqualTo("0");
        source.run("XA COMMIT 'kept'; XA ROLLBACK 'undone'");
        link(source, target).assertCatchesUp(option);
        assertThat(target.value("SELECT COUNT(*) FROM baton.prepared_xa")).isEqualTo("0");
    }

    @Test
    void xaCommitWhosePrepareWasNeverSeenStops() {
        prepare("early", "INSERT INTO t (n) VALUES (1)");
        String start = "--start=gtids:" + source.position().gtids();
        source.run("XA COMMIT 'early'");
        Baton.run(link.command("--until-caught-up").stream()
                        .map(argument -> argument.startsWith("--start=") ? start : argument)
                        .toList())
                .assertStopped("error 1397");
    }

    @Test
    void aRefusedStatementCanBeMadeByHand() {
        String filter = "--replicate-do-table=osc.t";
        source.run("""
                CREATE DATABASE osc; USE osc; CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE staged (id INT PRIMARY KEY, n INT);
                RENAME TABLE t TO retired, staged TO t; INSERT INTO t VALUES (1, 2); RENAME TABLE t TO other, retired TO t""");

        link.catchUp(filter).assertStopped("--in-doubt=applied");

        target.runUnlogged("ALTER TABLE osc.t ADD n INT");

        link.catchUp(filter, "--in-doubt=applied").assertStopped("--in-doubt=applied");
        assertThat(target.value("SELECT n FROM osc.t")).isEqualTo("2");
    }

    @Test
    void largeXaTransactionWaitsOnTheTarget() {
        prepare(
                "large",
                "INSERT INTO t (v) VALUES (REPEAT('x', 5000));" + "INSERT INTO t (v) SELECT v FROM t;".repeat(12)
                        + "DO 0");
        catchUpInSmallHeap();
        assertThat(target.value(COUNT)).isEqualTo("0");
        source.run("XA COMMIT 'large'");
        catchUpInSmallHeap();
        assertSameChecksum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql", "--preserve-gtids"})
    void savepointsLeaveTheirTransactionWhole(String option) {
        source.run("""
                USE app; BEGIN; INSERT INTO t (n) VALUES (1); SAVEPOINT `a``; b`; UPDATE t SET n = 0;
                ROLLBACK TO `a``; b`; SAVEPOINT unused; INSERT INTO t (n) VALUES (3); COMMIT""");
        link.assertCatchesUp(option);
    }

    @Test
    void loadDataInStatementFormatTakesItsFileFromTheLog() throws IOException {
        Path file = Files.writeString(servers.newFolder().resolve("rows"), "7,a\\,b\n8,\\N\n".repeat(30_000));
        source.run("USE app; SET binlog_format = STATEMENT; LOAD DATA LOCAL INFILE "
                + Session.quoteText(file.toString()) + " INTO TABLE t FIELDS TERMINATED BY ',' (@n, v) SET n = @n + 1");
        Files.delete(file);
        target.run("SET GLOBAL local_infile = OFF");
        link.catchUp().assertStopped("local_infile");
        target.run("SET GLOBAL local_infile = ON");
        link.catchUp().assertSuccess();
        assertThat(target.value(COUNT)).isEqualTo("60000");
        assertSameChecksum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void rowOf25MibIsUpdatedUnderTheDefaultPacketLimit(String writer) {
        source.run("""
                USE app; INSERT INTO t VALUES (1, 1, REPEAT('a', 25 << 20));
                UPDATE t SET n = 2; UPDATE t SET v = REPEAT('b', 25 << 20)""");
        link.catchUp(writer).assertSuccess();
        assertSameChecksum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void rowBeyondThePacketLimitStopsAndNamesIt(String writer) {
        source.run("USE app; INSERT INTO t VALUES (1, 1, 'a'); UPDATE t SET v = REPEAT('b', 3 << 20)");
        target.run("SET GLOBAL max_allowed_packet = 2097152");
        link.catchUp(writer).assertStopped("max_allowed_packet");
        assertThat(target.value("SELECT v FROM app.t")).isEqualTo("a");
        target.run("SET GLOBAL max_allowed_packet = 67108864");
        link.catchUp(writer).assertSuccess();
        assertSameChecksum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=auto", "--preserve-gtids"})
    void taggedGtidsResumeWhereTheyLeftOff(String option) {
        assumeTrue(source.isAtLeast("8.4") && target.isAtLeast("8.4"), "tags came with 8.3");
        String changes = """
                USE app; SET gtid_next = 'AUTOMATIC:red'; INSERT INTO t (n) VALUES (1); ALTER TABLE t ADD KEY (n);
                SET gtid_next = 'AUTOMATIC:blue'; INSERT INTO t (n) VALUES (2)""";
        source.run(changes);
        link.assertCatchesUp(option);
        source.run(changes);
        link(source, target).assertCatchesUp(option);
        assertThat(target.value("SELECT gtids FROM baton.checkpoint")).contains("blue:1-2", "red:1-4");
    }
}
