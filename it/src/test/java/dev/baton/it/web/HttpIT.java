package dev.baton.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HttpIT {
    private static final String PASSWORD = "n0t-for-the-web";
    private static final Pattern LISTENING = Pattern.compile("are at (http://127\\.0\\.0\\.1:\\d+/)");

    private final Topology servers = Topology.fresh();
    private final Path relayDir = servers.newFolder();
    private final HttpClient client = HttpClient.newHttpClient();
    private String url = "";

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

            servers.target().run("INSERT INTO shop.`<script>` VALUES (2)");
            servers.source().run("INSERT INTO shop.`<script>` VALUES (1); INSERT INTO shop.`<script>` VALUES (2)");
            browser.awaitText("SQL stage stopped");
            browser.awaitText("shop.<script>\t1");
            assertThat(browser.text()).contains("default unhealthy", "error 1062");
            assertThat(browser.count("main script")).isZero();
            assertThat(browser.count(".plot path[d*=L]")).isEqualTo(4);
            browser.checkLayout("live");

            servers.target().run("DELETE FROM shop.`<script>` WHERE id = 2");
            Baton.run("resume", "--relay-dir=" + relayDir).assertSuccess();
            browser.awaitText("default healthy");
            assertThat(browser.text()).contains("now cleared", "error 1062");
            assertThat(browser.complaints()).isEmpty();

            baton.terminate().assertSuccess();
            browser.awaitText("baton does not answer");
        }
    }

    @Test
    void metricsAndHealthTellAPauseFromAFailureAndHoldNoPassword() {
        servers.source().runUnlogged("CREATE USER web IDENTIFIED BY '" + PASSWORD + "'; GRANT ALL ON *.* TO web");
        servers.source().run("""
                CREATE DATABASE shop; CREATE TABLE shop.`a"b\\c` (id INT PRIMARY KEY); CREATE TABLE shop.log (id INT);
                INSERT INTO shop.`a"b\\c` VALUES (1), (2); INSERT INTO shop.log VALUES (1)""");
        List<String> command = servers.runCommand(relayDir, "--replicate-ignore-table=shop.log");
        command.set(1, "--source=" + servers.source().url().replace("root@", "web:" + PASSWORD + "@"));
        try (BatonProcess baton = start(command)) {
            await(
                    "metrics",
                    "baton_table_filtered_rows_total{channel=\"default\",database=\"shop\",table=\"log\"} 1.0");
            await("metrics", "baton_backlog_transactions{channel=\"default\"} 0.0");
            await("health", "200 default: healthy");
            assertThat(get("metrics"))
                    .contains("# TYPE baton_applied_rows_total counter", "# TYPE baton_lag_seconds gauge")
                    .contains("baton_applied_rows_total{channel=\"default\"} 2.0")
                    .contains("table=\"a\\\"b\\\\c\"} 2.0");

            Baton.run("pause", "--relay-dir=" + relayDir, "--stage=sql").assertSuccess();
            servers.source().run("INSERT INTO shop.log VALUES (2)");
            await("health", "200 default: paused");
            await("metrics", "baton_backlog_transactions{channel=\"default\"} 1.0");
            assertThat(get("metrics"))
                    .contains("baton_stage_state{channel=\"default\",stage=\"sql\",state=\"paused\"} 1.0")
                    .doesNotContain("baton_lag_seconds{channel=\"default\"} 0.0\n");

            servers.source().runUnlogged("ALTER USER web IDENTIFIED BY 'another'");
            String dump = "SELECT ID FROM information_schema.PROCESSLIST WHERE COMMAND LIKE 'Binlog Dump%'";
            servers.source().run("KILL " + servers.source().value(dump));
            await("health", "503 default: unhealthy: the IO stage is");
            await("metrics", "baton_stage_error{channel=\"default\",errno=\"1045\",stage=\"io\"} 1.0");
            assertThat(get("") + get("channels") + get("metrics") + get("health") + baton.log())
                    .doesNotContain(PASSWORD);
        }
    }

    @Test
    void aFetchAnswersForItsOwnStageAndKeepsItsPort() {
        List<String> fetch =
                List.of("fetch", "--source=" + servers.source().url(), "--relay-dir=" + relayDir, "--start=latest");
        try (BatonProcess baton = start(fetch)) {
            await("health", "200 default: healthy");
            Baton.run(
                            "apply",
                            "--target=" + servers.target().url(),
                            "--relay-dir=" + relayDir,
                            "--http=" + URI.create(url).getPort())
                    .assertStopped("Cannot listen on 127.0.0.1:");
            baton.terminate().assertSuccess();
        }
    }

    @Test
    void aStandbyIsHealthyAndAnActiveBatonThatHasLostItsTargetIsNot() {
        servers.source().run("CREATE DATABASE shop");
        try (BatonProcess active = start(servers.runCommand(relayDir))) {
            await("metrics", "baton_applied_transactions_total{channel=\"default\"} 1.0");
            String activeUrl = url;
            try (BatonProcess standby = start(servers.runCommand(servers.newFolder(), "--standby"))) {
                await("health", "200 default: standing by");
                assertThat(get("metrics"))
                        .contains("baton_standby{channel=\"default\"} 1.0")
                        .doesNotContain("baton_lag");
                assertThat(get("")).contains("It takes over when");
                standby.terminate().assertSuccess();
            }
            url = activeUrl;
            servers.target().kill();
            servers.source().run("CREATE DATABASE more");
            await("health", "503 default: unhealthy: the SQL stage is retrying");
            assertThat(active.process().isAlive()).isTrue();
        }
    }

    private BatonProcess start(List<String> command) {
        BatonProcess baton = BatonProcess.start(
                Stream.concat(command.stream(), Stream.of("--http=0")).toList());
        Await.until(
                "baton listens",
                () -> LISTENING.matcher(baton.log()).find() || !baton.process().isAlive());
        Matcher listening = LISTENING.matcher(baton.log());
        assertThat(listening.find()).as(baton.log()).isTrue();
        url = listening.group(1);
        return baton;
    }

    private void await(String path, String text) {
        try {
            Await.until("/" + path + " holds " + text, () -> get(path).contains(text));
        } catch (AssertionError timeout) {
            throw new AssertionError(timeout.getMessage() + ", but it is:\n" + get(path), timeout);
        }
    }

    /** The status, a space, and the body. */
    private String get(String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Await.TIMEOUT)
                .build();
        HttpResponse<String> response =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        return response.statusCode() + " " + response.body();
    }
}
