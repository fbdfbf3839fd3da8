package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.write.TableCounts;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.filters.TableName;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.NativeReplica;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times are checked only from below: a busy machine may make anything slower. */
class PaceIT extends OnAReplica {
    @Test
    void aDelayHoldsEachTransactionBackAsOnANativeReplica() {
        NativeReplica replica = servers.nativeReplica();
        replica.follow(source, List.of());
        replica.await(source.position());
        replica.server().run("STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 3600; START REPLICA");
        catchUp().assertSuccess();
        start("--source-delay=3600");
        insert(1, 1);

        Await.until(
                "the native replica waits",
                () -> !replica.status().get("SQL_Remaining_Delay").equals("NULL"));
        ChannelStatus ours = await("baton waits", status -> status.lag().totalMillis() > 1000);
        Map<String, String> theirs = replica.status();
        assertThat(ours.fields().get(StatusField.DELAY)).hasToString(theirs.get("SQL_Delay"));
        assertThat(ours.sql().detail()).isEqualTo(theirs.get("Replica_SQL_Running_State"));
        assertThat((Long) ours.fields().get(StatusField.REMAINING_DELAY))
                .isCloseTo(Long.parseLong(theirs.get("SQL_Remaining_Delay")), Offset.offset(5L));
        assertThat(count()).isEqualTo("0");

        steer("set", "--source-delay=1500ms");
        awaitCaughtUp();
        long before = System.nanoTime();
        insert(2, 2);
        target.awaitValue(IDS, "1; 2");
        assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThanOrEqualTo(Duration.ofMillis(1500));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--max-transactions-per-second=100", "--max-rows-per-second=100", "--latency=8ms-14ms"})
    void aLimitSpreadsABacklogOverManyCommits(String limit) {
        catchUp().assertSuccess();
        insert(1, 100);
        long sequence = sequence();
        long before = System.nanoTime();
        catchUp(limit).assertSuccess();
        assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThan(Duration.ofMillis(950));
        assertThat(sequence() - sequence).isGreaterThan(2);
        assertThat(count()).isEqualTo("100");
    }

    @Test
    void withoutBatchingEachTransactionHasItsOwnCommit() {
        catchUp().assertSuccess();
        insert(1, 50);
        long sequence = sequence();
        catchUp("--batching=OFF").assertSuccess();
        assertThat(sequence() - sequence).isEqualTo(50);
    }

    @ParameterizedTest(name = "compressed: {0}")
    @ValueSource(strings = {"OFF", "ON"})
    void aLargeTransactionWaitsForItsRowsWithNoLocksHeld(String compression) {
        source.run("CREATE TABLE app.noise (id INT)");
        start("--max-rows-per-second=100", "--replicate-ignore-table=app.noise");
        String rows =
                " WITH RECURSIVE n (i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 100009) SELECT i FROM n;";
        source.run("SET cte_max_recursion_depth = 200000, binlog_transaction_compression = " + compression + ";"
                + "INSERT INTO app.noise" + rows + "INSERT INTO app.t VALUES (1); INSERT INTO app.t" + rows);

        String large = lastGtid();
        await(
                "it waits",
                status -> large.equals(status.fields().get(StatusField.NEXT_TRANSACTION))
                        && status.sql().detail().contains("pace"));
        target.run("SET lock_wait_timeout = 5; LOCK TABLES app.t WRITE, baton.checkpoint WRITE; UNLOCK TABLES");
        assertThat(count()).isEqualTo("1");

        steer("set", "--max-rows-per-second=0");
        assertThat(awaitCaughtUp().tables())
                .containsExactlyInAnyOrder(
                        new TableCounts.Count(new TableName("app", "t"), 100_001, 0),
                        new TableCounts.Count(new TableName("app", "noise"), 0, 100_000));
    }

    @Test
    void aStallComesAtTheEndOfEachPeriod() {
        start();
        awaitCaughtUp();
        steer("set", "--stall=1h/3600001ms");
        await("a look has passed", status -> status.sql().detail().contains("read all"));
        insert(1, 1);
        await("it stalls", status -> status.sql().detail().contains("--stall"));
        assertThat(count()).isEqualTo("0");
        steer("set", "--stall=default");
        target.awaitValue(IDS, "1");
    }

    private long sequence() {
        return Long.parseLong(target.value("SELECT sequence_number FROM baton.checkpoint"));
    }
}
