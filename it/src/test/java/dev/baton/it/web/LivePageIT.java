package dev.baton.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LivePageIT extends OnAMonitoredBaton {
    @Test
    void thePageFollowsAChannelThroughAStopAndItsEnd() throws IOException {
        servers.source().run("""
                CREATE DATABASE shop; CREATE TABLE shop.`<script>` (id INT PRIMARY KEY);
                CREATE TABLE shop.orders (id INT PRIMARY KEY); INSERT INTO shop.orders VALUES (1), (2)""");
        try (BatonProcess baton = start(servers.runCommand(relayDir));
                Browser browser = Browser.start()) {
            browser.open(url);
            browser.awaitText("shop.orders");
            browser.awaitText("default healthy");
            assertThat(browser.text()).contains("IO stage running", "SQL stage running", "Transactions a second");

            browser.select(".stage dt");
            servers.target().run("INSERT INTO shop.`<script>` VALUES (2)");
            servers.source().run("INSERT INTO shop.`<script>` VALUES (1); INSERT INTO shop.`<script>` VALUES (2)");
            browser.awaitText("SQL stage stopped");
            browser.awaitText("shop.<script>\t0\t1");
            assertThat(browser.text())
                    .contains(
                            "default unhealthy", "error 1062", "baton skip --relay-dir=", "baton resume --relay-dir=");
            assertThat(browser.title()).isEqualTo("unhealthy · baton");
            assertThat(browser.selection()).isEqualTo("Doing");
            assertThat(browser.count("main script")).isZero();
            assertThat(browser.count(".plot path[d*=L]")).isEqualTo(4);
            browser.checkLayout("live");

            servers.target().run("DELETE FROM shop.`<script>` WHERE id = 2");
            Baton.run("resume", "--relay-dir=" + relayDir).assertSuccess();
            browser.awaitText("default healthy");
            assertThat(browser.text()).contains("now cleared", "error 1062");
            assertThat(browser.complaints()).isEmpty();

            baton.kill();
            browser.awaitText("baton does not answer");
            assertThat(browser.text()).contains("default unknown").doesNotContain("healthy", "stage running");
            assertThat(browser.title()).isEqualTo("no answer · baton");
        }
    }

    @Test
    void aCopyShowsItsProgressAndNoLagAlsoWhilePaused() throws IOException {
        String table = "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY);";
        servers.source().run(table + "INSERT INTO app.t VALUES (1), (2), (3), (4); ANALYZE TABLE app.t");
        servers.target().run(table);
        List<String> command = servers.runCommand(relayDir, "--start=copy", "--copy-threads=1", "--copy-chunk-rows=1");
        try (Session blocker = servers.target().session()) {
            blocker.run("BEGIN; INSERT INTO app.t VALUES (2)");
            try (BatonProcess baton = start(command);
                    Browser browser = Browser.start()) {
                await("metrics", "baton_copy_tables{channel=\"default\"} 1.0");
                browser.open(url);
                browser.awaitText("default copying");
                assertThat(browser.text()).contains("First copy", "Lag\n–").doesNotContain("healthy");
                assertThat(get("metrics")).contains("baton_copy_rows{").doesNotContain("lag_seconds");
                browser.checkLayout("copy");

                Baton.run("pause", "--relay-dir=" + relayDir, "--stage=sql", "--wait=1");
                blocker.run("ROLLBACK");
                browser.awaitText("First copy, paused");
                assertThat(browser.text()).contains("0 of 1 tables").doesNotContain("rows/s");

                Baton.run("set", "--relay-dir=" + relayDir, "--source-delay=1h").assertSuccess();
                Baton.run("resume", "--relay-dir=" + relayDir).assertSuccess();
                browser.awaitText("default healthy");
                servers.source().run("INSERT INTO app.t VALUES (5)");
                browser.awaitText("Backlog\n1");
                assertThat(browser.text())
                        .contains("Lag beyond the delay\n0 ms", "Intended delay\n60 min")
                        .doesNotContain("First copy");
                browser.checkLayout("delay");
                baton.terminate().assertSuccess();
            }
        }
    }

    @Test
    void fiftyChannelsAreSummedUpWithTheTroubledOnesFirst() throws IOException {
        List<String> command = new ArrayList<>(List.of("fetch", "--relay-dir=" + relayDir, "--start=latest"));
        for (int shard = 10; shard < 59; shard++) {
            command.add("--source=shard" + shard + "=" + servers.source().url());
        }
        command.add("--source=shard59=" + servers.source().url().replace("root@", "nobody@"));
        try (BatonProcess baton = start(command);
                Browser browser = Browser.start()) {
            await("", "<title>1 unhealthy, 49 healthy");
            Baton.run("pause", "--relay-dir=" + relayDir, "--channel=shard42", "--stage=io")
                    .assertSuccess();
            browser.open(url);
            browser.awaitText("shard42 paused");
            assertThat(browser.title()).isEqualTo("1 unhealthy, 1 paused, 48 healthy · baton");
            assertThat(browser.text()).containsSubsequence("shard59 unhealthy", "nobody", "shard42", "shard10");
            assertThat(browser.count("figure")).isZero();
            assertThat(get("metrics")).doesNotContain("lag_seconds{channel=\"shard59\"");
            browser.checkLayout("fifty");

            browser.open(url + "?channel=shard42");
            browser.awaitText("IO stage paused");
            assertThat(browser.text()).contains("All channels").doesNotContain("shard10");
            assertThat(browser.complaints()).isEmpty();
            baton.terminate().assertSuccess();
        }
    }
}
