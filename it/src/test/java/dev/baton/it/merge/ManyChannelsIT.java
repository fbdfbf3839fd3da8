package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Channels side by side in one process. */
class ManyChannelsIT extends OnShards {
    private static final int CHANNELS = 50;

    /** The manual's rule: four for each channel, eight to spare, and twelve for each copy that is to run at once. */
    private static final int CONNECTIONS = 4 * CHANNELS + 8 + 2 * 12;

    @Test
    void fiftyCopyAndFollowInASmallHeapAndAreNeverRefusedAConnection() {
        options.remove("--start=earliest");
        options.add(ORIGIN);
        create(CHANNELS, "id INT PRIMARY KEY, code INT UNIQUE, old INT, pad TEXT");
        IntStream.rangeClosed(1, CHANNELS).forEach(shard -> on(shard, "INSERT INTO t VALUES (1, 1, 1, 'copied')"));
        // One server stands for all the sources.
        source.run("SET GLOBAL max_connections = 1000");
        // The lower limit is the account's, which is the harder one to see.
        target.runUnlogged("""
                CREATE USER fleet WITH MAX_USER_CONNECTIONS %d; GRANT ALL ON *.* TO fleet;
                SET GLOBAL max_connections = %d""".formatted(CONNECTIONS, 2 * CONNECTIONS));
        options.add("--target=mysql://fleet@" + target.host() + ":" + target.port());
        String refusals =
                "SHOW GLOBAL STATUS WHERE Variable_name IN ('Aborted_connects', 'Connection_errors_max_connections')";
        List<Map<String, String>> refusedBefore = target.records(refusals);
        String channels = IntStream.rangeClosed(1, CHANNELS)
                .mapToObj(shard -> "c" + shard)
                .collect(Collectors.joining(" "));

        try (BatonProcess baton = BatonProcess.start("-Xmx256m", command(channels))) {
            await(baton, "every copy is done", () -> baton.log().split("has finished its copy", -1).length > CHANNELS);
            for (int shard = 1; shard <= CHANNELS; shard++) {
                on(shard, """
                        INSERT INTO t WITH RECURSIVE s (n) AS (SELECT 2 UNION SELECT n + 1 FROM s WHERE n < 100) SELECT n, n, n, REPEAT('x', 2000) FROM s;
                        ALTER TABLE t DROP old, ADD n INT; UPDATE t SET n = id, pad = 'short'""");
            }
            await(
                    baton,
                    "every row has come",
                    () -> columns().equals("id,code,pad,origin,n")
                            && target.value("SELECT COUNT(n) FROM shop.t").equals(String.valueOf(100 * CHANNELS)));
            assertThat(Integer.parseInt(
                            target.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = 'fleet'")))
                    .isBetween(2 * CHANNELS, CONNECTIONS);
            baton.terminate().assertSuccess();
        }
        assertMerged(CHANNELS, "id, code, pad, n");
        assertThat(target.records(refusals)).isEqualTo(refusedBefore);
    }

    private static void await(BatonProcess baton, String what, BooleanSupplier condition) {
        Await.until(what, Await.TIMEOUT.multipliedBy(3), () -> {
            assertThat(baton.log()).doesNotContain("stopped");
            return condition.getAsBoolean();
        });
    }

    @Test
    void channelsThatMeetInAUniqueKeyAllGetThrough() {
        create(4, "id INT PRIMARY KEY, code INT UNIQUE");
        Random random = new Random(1);
        for (int shard = 1; shard <= 4; shard++) {
            StringBuilder script = new StringBuilder();
            for (int i = 0; i < 300; i++) {
                // Neighbours in both keys are other shards' rows, and a value that is taken again locks the gap.
                int id = 4 * random.nextInt(20) + shard;
                script.append("DELETE FROM t WHERE id = %1$d; INSERT INTO t VALUES (%1$d, 100 - %1$d);".formatted(id));
            }
            on(shard, script.toString());
        }

        catchUp("c1 c2 c3 c4").assertSuccess();

        assertMerged(4, "*");
    }

    @Test
    void aStoppedAndAWaitingChannelLeaveTheThirdRunning() {
        create(3, "id INT PRIMARY KEY, n INT");
        on(1, "INSERT INTO t VALUES (1, 1)");
        catchUp("c1").assertSuccess();
        on(2, "INSERT INTO t VALUES (1, 2)");
        on(3, "ALTER TABLE t MODIFY n VARCHAR(9); INSERT INTO t VALUES (3, 'waits')");
        try (BatonProcess baton = BatonProcess.start(command("c1 c2 c3"))) {
            Await.until("one stops", () -> baton.log().contains("collides"));
            Await.until(
                    "one waits",
                    () -> Baton.run("status", "--relay-dir=" + relayDir, "--channel=c3")
                            .out()
                            .contains("Waiting for c1:shard_1.t"));
            on(1, "INSERT INTO t VALUES (4, 4)");

            target.awaitValue("SELECT GROUP_CONCAT(id ORDER BY id) FROM shop.t", "1,4");
            assertThat(baton.terminate().assertSuccess().err())
                    .contains("--route='shard_%.t->shop.t' matches shard_1.t");
        }
    }
}
