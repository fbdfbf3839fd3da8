package dev.baton.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.lab.sandbox.Programs;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class HttpIT extends OnAMonitoredBaton {
    private static final String PASSWORD = "n0t-for-the-web";

    @Test
    void healthFailsBeyondMaxLag() {
        try (BatonProcess baton = start(servers.runCommand(relayDir, "--max-lag=500ms", "--source-delay=1"))) {
            await("health", "200 default: healthy");
            Baton.run("pause", "--relay-dir=" + relayDir, "--stage=sql").assertSuccess();
            servers.source().run("CREATE DATABASE shop");
            await("health", "beyond the delay, and --max-lag is 500 ms");
            assertThat(get("health")).startsWith("503 default: unhealthy: its lag is");
            Baton.run("resume", "--relay-dir=" + relayDir).assertSuccess();
            await("health", "200 default: healthy");
            baton.terminate().assertSuccess();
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
            assertThat(get("") + get("metrics") + get("health") + baton.log()).doesNotContain(PASSWORD);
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
            await("health", "503 default: unhealthy: the SQL stage is retrying: The target mysql://");
            assertThat(active.process().isAlive()).isTrue();
        }
    }

    @Test
    void aChannelWhoseFolderHangsIsUnhealthyAndHoldsUpNoOther() {
        servers.source().run("CREATE DATABASE shop");
        List<String> command = servers.runCommand(
                relayDir, "--source=hung=" + servers.source().url(), "--replicate-ignore-db=hung:shop");
        try (BatonProcess baton = start(command)) {
            await("health", "200 default: healthy\nhung: healthy");
            // Opening it blocks, for the stages and for whoever reads the status.
            Programs.run(List.of("mkfifo", relayDir.resolve("hung/control").toString()));

            await("health", "503 default: healthy\nhung: unhealthy: the relay folder has not answered");
            assertThat(get("metrics"))
                    .contains("baton_healthy{channel=\"hung\"} 0.0", "baton_healthy{channel=\"default\"} 1.0")
                    .doesNotContain("baton_lag_seconds{channel=\"hung\"}");
            assertThat(get("")).contains("<title>1 unknown, 1 healthy");
            Baton.run("pause", "--relay-dir=" + relayDir, "--channel=default").assertSuccess();
            await("health", "default: paused");
            baton.kill();
        }
    }
}
