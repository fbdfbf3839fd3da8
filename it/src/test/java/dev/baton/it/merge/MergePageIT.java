package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.DocPage;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Runs the commands of docs/merge.md. */
class MergePageIT {
    private static final int ROWS = 200;

    private final Topology servers = Topology.fresh();
    private final List<Server> sources =
            List.of(servers.source(), servers.nativeReplica().server());
    private final Server target = servers.target();
    private volatile boolean loaded = true;

    @Test
    void thePageEndsInACleanVerifyThoughBatonIsKilled() {
        DocPage page = DocPage.read("merge.md")
                .replacing("mysql://repl@db1", sources.get(0).url())
                .replacing("mysql://repl@db2", sources.get(1).url())
                .replacing("mysql://baton@db3", target.url())
                .replacing("--relay-dir relay", "--relay-dir " + servers.newFolder());
        onEveryShard("""
                CREATE TABLE orders (id INT PRIMARY KEY, total INT NOT NULL, legacy INT);
                INSERT INTO orders SELECT n, 0, n FROM %s""".formatted(Numbers.upTo(ROWS)));
        List<CompletableFuture<Void>> writers = sources.stream()
                .map(source -> Background.run(() -> write(source)))
                .toList();
        String alter = page.blocks("sql").get(0);
        try {
            try (BatonProcess baton = BatonProcess.start(page.command("run"))) {
                Await.until("both copies are done", () -> baton.log().split("has finished its copy", -1).length > 2);
                sources.get(0).run("USE shard_1;" + alter);
                target.awaitValue(
                        "SELECT COUNT(*) FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'shop' AND COLUMN_NAME IN ('note', 'legacy')",
                        "2");
                sources.get(1).run("USE shard_2;" + alter);
                assertThat(baton.kill().err())
                        .contains(
                                "Channel eu: --route='shard_%.orders->shop.orders' matches shard_1.orders, shard_2.orders");
            }
            try (BatonProcess baton = BatonProcess.start(page.command("run"))) {
                sources.get(0).run("USE shard_2;" + alter);
                sources.get(1).run("USE shard_1;" + alter);
                target.awaitValue(
                        "SELECT COUNT(*) FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'shop' AND COLUMN_NAME = 'legacy'",
                        "0");
                Baton.run(page.command("verify")).assertSuccess();
                assertThat(baton.terminate().assertSuccess().err()).doesNotContain("stopped");
            }
        } finally {
            loaded = false;
            writers.forEach(CompletableFuture::join);
        }
        assertThat(target.value("SELECT origin, COUNT(*) FROM shop.orders GROUP BY 1 ORDER BY 1"))
                .isEqualTo("eu:shard_1, 200; eu:shard_2, 200; us:shard_1, 200; us:shard_2, 200");
    }

    private void onEveryShard(String script) {
        for (Server source : sources) {
            for (String shard : List.of("shard_1", "shard_2")) {
                source.run("CREATE DATABASE " + shard + "; USE " + shard + ";" + script);
            }
        }
    }

    private void write(Server source) {
        Random random = new Random(source.port());
        try (Session session = source.session()) {
            while (loaded) {
                session.run("""
                        BEGIN; UPDATE shard_%1$d.orders SET total = total + 1 WHERE id = %2$d; DELETE FROM shard_%1$d.orders WHERE id = %3$d;
                        INSERT INTO shard_%1$d.orders (id, total) VALUES (%3$d, %2$d); COMMIT; DO SLEEP(0.005)""".formatted(1 + random.nextInt(2), 1 + random.nextInt(ROWS), 1 + random.nextInt(ROWS)));
            }
        }
    }
}
