package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Time and memory grow no faster than the job. */
class LargeCopyIT {
    private final Topology servers = Topology.fresh();
    private final Channel channel = Channel.on(servers);
    private final Server source = servers.source();
    private final Server target = servers.target();

    @Test
    void theRecordOfAChunkDoesNotGrowWithTheGtidSet() {
        source.runUnlogged(
                "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t SELECT n FROM "
                        + Numbers.upTo(400));
        String gtids =
                IntStream.range(0, 3000).mapToObj(i -> new UUID(1, i) + ":1-5").collect(Collectors.joining(","));
        source.run("SET GLOBAL gtid_purged = '" + gtids + "'");

        inSmallHeap("-Xmx64m", channel.command("--until-caught-up", "--copy-chunk-rows=1"))
                .assertSuccess();

        channel.assertEqual();
    }

    @Test
    void aKeyOfMixedDirectionsIsReadInLinearTime() {
        int rows = 10_000;
        source.run("""
        CREATE DATABASE app; CREATE TABLE app.t (a VARCHAR(2), b INT, c INT, v INT, PRIMARY KEY (a, b DESC, c));
        INSERT INTO app.t SELECT IF(n <= 6000, ELT(1 + n %% 2, 'x', 'X'), n %% 90), IF(n <= 3000, 7, n DIV 3), n, 1 FROM %s
        """.formatted(Numbers.upTo(rows)));
        long before = rowsRead();

        channel.catchUp("--copy-chunk-rows=100").assertSuccess();

        assertThat(rowsRead() - before).isLessThan(8L * rows);
        channel.assertEqual();
    }

    @Test
    void verifyAndCheckReadAKeyOfMixedDirectionsInLinearTime() {
        int rows = 400_000;
        String table = "CREATE DATABASE app; CREATE TABLE app.t (a INT, b INT, v %s, PRIMARY KEY (a, b DESC));";
        String fill = "INSERT INTO app.t SELECT 1, 100 * n + m, 1 FROM %1$s, (SELECT n m FROM %2$s) hundred"
                .formatted(Numbers.upTo(rows / 100), Numbers.upTo(100));
        source.runUnlogged(table.formatted("INT"));
        target.runUnlogged(table.formatted("SMALLINT"));
        channel.catchUp("--start=latest").assertSuccess();
        source.runUnlogged(fill);
        target.runUnlogged(fill);

        for (List<String> command : List.of(List.of("verify"), List.of("check", "--scan"))) {
            List<String> all = new ArrayList<>(command);
            all.addAll(List.of(
                    "--source=" + source.url(), "--target=" + target.url(), "--replica-type-conversions=ALL_LOSSY"));
            long before = rowsRead();
            Baton.run(all.toArray(String[]::new)).assertSuccess();
            assertThat(rowsRead() - before).as("%s", command).isBetween((long) rows, 4L * rows);
        }
    }

    private long rowsRead() {
        return source.records("SHOW GLOBAL STATUS LIKE 'Handler_read%'").stream()
                .mapToLong(row -> Long.parseLong(row.get("Value")))
                .sum();
    }

    @Test
    void rowsOf16MegabytesFitTheHeapOnAllThreads() {
        source.runUnlogged("CREATE DATABASE app");
        for (int table = 0; table < 5; table++) {
            source.runUnlogged("""
        CREATE TABLE app.t%1$s (id INT PRIMARY KEY, v LONGBLOB) ENGINE = %2$s;
        INSERT INTO app.t%1$s VALUES (1, 'small'), (2, REPEAT('%1$s', 16 << 20)), (3, REPEAT('x', 16 << 20))
        """.formatted(table, table == 0 ? "MyISAM" : "InnoDB"));
        }

        inSmallHeap("-Xmx256m", channel.command("--until-caught-up")).assertSuccess();

        String checksums = "CHECKSUM TABLE app.t0, app.t1, app.t2, app.t3, app.t4";
        assertThat(target.value(checksums)).isEqualTo(source.value(checksums));
        inSmallHeap("-Xmx256m", List.of("verify", "--source=" + source.url(), "--target=" + target.url()))
                .assertSuccess();
    }

    private static Baton.Result inSmallHeap(String heap, List<String> command) {
        try (BatonProcess baton = BatonProcess.start(heap, command)) {
            return baton.await();
        }
    }

    @Test
    void theCopyYieldsUntilSetLiftsItsLimits() {
        source.runUnlogged(
                "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t SELECT n FROM "
                        + Numbers.upTo(10_000));
        String folder = "--relay-dir=" + channel.relayDir();
        Supplier<String> status = () -> Baton.run("status", folder).out();
        // The connection that sends the log, and the one that asks, are running.
        try (BatonProcess baton =
                BatonProcess.start(channel.command("--copy-max-threads-running=1", "--copy-max-rows-per-second=5"))) {
            Await.until("the copy waits", () -> status.get().contains("is above 1"));
            assertThat(target.records("SHOW DATABASES LIKE 'app'")).isEmpty();

            Baton.run("set", folder, "--copy-max-threads-running=off").assertSuccess();
            Await.until("a chunk is in", () -> status.get().matches("(?s).*Copy_Rows: [1-9]\\d.*"));
            assertThat(Integer.parseInt(target.value("SELECT COUNT(*) FROM app.t")))
                    .isLessThan(1000);

            Baton.run("set", folder, "--copy-max-rows-per-second=0").assertSuccess();
            Await.until("the copy is done", () -> baton.log().contains("has finished its copy"));
        }
        channel.assertEqual();
    }

    /** {@code -Dbaton.tables=5000} makes it long enough for every phase to log its progress. */
    @Test
    void manyTablesAreCopiedWithNoLongSilence() {
        int tables = Integer.getInteger("baton.tables", 50);
        source.runUnlogged("CREATE DATABASE app; USE app;"
                + IntStream.range(0, tables)
                        .mapToObj(i -> "CREATE TABLE t" + i + " (id INT PRIMARY KEY) ")
                        .collect(Collectors.joining(";")));
        long before = statementsOnTarget();

        try (BatonProcess baton = BatonProcess.start(channel.command())) {
            while (!baton.log().contains("has finished its copy")) {
                int logged = baton.log().length();
                Await.until(
                        "the log grows",
                        Duration.ofSeconds(30),
                        () -> baton.log().length() > logged || baton.log().contains("has finished its copy"));
            }
        }

        assertThat(target.records("SHOW TABLES FROM app")).hasSize(tables);
        assertThat(statementsOnTarget() - before).isLessThan(1000 + 80L * tables);
    }

    private long statementsOnTarget() {
        return Long.parseLong(
                target.records("SHOW GLOBAL STATUS LIKE 'Questions'").get(0).get("Value"));
    }
}
