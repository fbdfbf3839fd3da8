package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.DocPage;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the commands of docs/filtered-replica.md, under its grants. */
class FilteredReplicaIT {
    private final Topology servers = Topology.fresh();
    private final Channel channel = Channel.on(servers);
    private final Server source = servers.source();
    private final Server target = servers.target();

    @Test
    @SuppressWarnings("try")
    void thePageEndsInACleanVerifyThoughBatonIsKilled() {
        DocPage page = DocPage.read("filtered-replica.md")
                .replacing("@db1", "@" + source.host() + ":" + source.port())
                .replacing("@db2", "@" + target.host() + ":" + target.port())
                .replacing("--relay-dir relay", "--relay-dir " + channel.relayDir());
        Shop.create(source);
        source.run("""
                USE shop;
                CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n;
                CREATE VIEW rich AS SELECT id, twice(balance) AS worth FROM customers;
                CREATE TRIGGER billed AFTER UPDATE ON orders FOR EACH ROW INSERT INTO ledger VALUES (NEW.customer, 2);
                CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM ledger""");
        source.run(page.blocks("sql").get(0));
        target.run(target.adaptGrants(page.blocks("sql").get(1)));
        target.run(Shop.CUSTOMERS_AND_ORDERS);
        List<List<String>> commands = page.commands();

        try (Shop load = new Shop(source, 1, Duration.ofMillis(5))) {
            try (Session blocker = target.session()) {
                blocker.run(
                        "BEGIN; INSERT INTO shop.customers (id, balance) SELECT n, 0 FROM " + Numbers.upTo(Shop.ROWS));
                try (BatonProcess baton = BatonProcess.start(commands.get(0))) {
                    channel.awaitBlocked(baton);
                    target.awaitValue("SELECT COUNT(*) FROM baton.copy_chunk", "3");
                    Await.until(
                            "status shows the copy",
                            () -> Baton.run("status", "--relay-dir=" + channel.relayDir())
                                    .out()
                                    .contains("3 of 4 tables"));
                    assertThat(baton.kill().err()).doesNotContain("does not copy");
                }
            }
            try (BatonProcess baton = BatonProcess.start(commands.get(0))) {
                awaitCopied(baton);
                Baton.run(commands.get(1)).assertSuccess();
                // An older source does not log its cascades, for which a table may be copied again.
                assertThat(baton.terminate().assertSuccess().err().lines())
                        .filteredOn(line -> source.isAtLeast("9.7") || !line.contains("cascaded"))
                        .noneMatch(line -> line.contains("again"));
            }
            assertThat(target.value("SHOW TABLES FROM shop")).isEqualTo("customers; ledger; orders; rich; tags");
            try (BatonProcess baton = BatonProcess.start(commands.get(2))) {
                awaitCopied(baton);
                assertThat(baton.terminate().assertSuccess().out()).contains("copied 1 table with 1,000 rows");
            }
        }
        List<String> last = new ArrayList<>(commands.get(2));
        last.add("--until-caught-up");
        Baton.run(last).assertSuccess();
        channel.assertEqualRows();
        assertThat(target.value("SELECT STATUS FROM information_schema.EVENTS")).endsWith("SIDE_DISABLED");
        assertThat(target.value("SELECT TRIGGER_NAME FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = 'shop'"))
                .isEqualTo("billed");
    }

    private void awaitCopied(BatonProcess baton) {
        Await.until("the copy is done", () -> {
            assertThat(baton.log()).doesNotContain("stopped");
            return baton.log().contains("has finished its copy");
        });
    }
}
