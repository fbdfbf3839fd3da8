package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class HeartbeatIT extends OnAReplica {
    private static final String OPTION = "--heartbeat-table=percona.heartbeat";

    /** As ProxySQL reads it in a new session, which has the global time zone. */
    private static final String LAG = "MAX(ROUND(TIMESTAMPDIFF(MICROSECOND, ts,"
            + " CONVERT_TZ(SYSDATE(6), @@time_zone, @@GLOBAL.time_zone)) / 1000000))";

    @Test
    void itFollowsAnIdleSourceAndStaysBeforeWhatIsNotAppliedInTheTargetsTimeZone() {
        target.run("SET GLOBAL time_zone = '+05:30'");
        start(OPTION);
        awaitLag("BETWEEN 0 AND 3");
        assertThat(target.value("SELECT server_id FROM percona.heartbeat"))
                .isEqualTo(source.value("SELECT @@server_id"));

        steer("pause", "--stage=sql");
        insert(1, 1);
        String committed = source.value("SELECT UNIX_TIMESTAMP(NOW(6))");
        awaitLag("> 3");
        assertThat(target.value("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01 05:30', ts) / 1e6 < " + committed
                        + " FROM percona.heartbeat"))
                .isEqualTo("1");
        steer("resume");
        awaitLag("BETWEEN 0 AND 2");
    }

    @Test
    void channelsWithOneServerIdShowTheOldestUntilThatIsReset() throws InterruptedException {
        start(OPTION, "--source=other=" + source.url(), "--replicate-do-db=other:none");
        target.awaitValue("SELECT COUNT(*) FROM baton.channel_heartbeat WHERE complete_up_to > '2000-01-01'", "2");
        steer("pause", "--channel=other", "--stage=io");
        awaitLag("> 3");
        end();

        steer("reset", "--channel=other", "--target=" + target.url(), "--yes");
        insert(1, 1);
        String before = target.value("SELECT ts FROM percona.heartbeat");
        catchUp(OPTION).assertSuccess();
        assertThat(target.value("SELECT ts FROM percona.heartbeat")).isGreaterThan(before);
        steer("reset", "--target=" + target.url(), "--yes");
        assertThat(target.value("SELECT COUNT(*) FROM percona.heartbeat")).isEqualTo("0");
    }

    @Test
    void anUnfinishedCopyIsNeverComplete() {
        insert(1, 1);
        target.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        try (Session blocker = target.session()) {
            blocker.run("BEGIN; INSERT INTO app.t VALUES (1)");
            start("--start=copy", "--heartbeat-table=baton.heartbeat");
            target.awaitValue("SELECT YEAR(ts) FROM baton.heartbeat", "1970");
            blocker.run("ROLLBACK");
        }
        target.awaitValue("SELECT " + LAG + " <= 3 FROM baton.heartbeat", "1");
    }

    @Test
    void aTableOfOtherDataIsRefused() {
        target.run("CREATE DATABASE kept; CREATE TABLE kept.log (id INT PRIMARY KEY, ts TEXT, server_id INT)");
        catchUp("--heartbeat-table=kept.log").assertStopped("kept.log on the target is no heartbeat table");
        assertThat(target.value("SELECT COUNT(*) FROM kept.log")).isEqualTo("0");
    }

    @Test
    void ptHeartbeatReadsTheLagOfEachOfTwoSources() {
        String program = program("pt-heartbeat");
        Server second = servers.nativeReplica().server();
        start(OPTION, "--source=second=" + second.url(), "--replicate-do-db=second:none");
        target.awaitValue("SELECT COUNT(*) FROM percona.heartbeat WHERE ts > '2000'", "2");
        steer("pause", "--channel=second", "--stage=io");
        awaitLag("> 4");

        ToDoubleFunction<Server> lag = of -> Double.parseDouble(Programs.run(List.of(
                        program,
                        "--no-version-check",
                        "--check",
                        "--database=percona",
                        "--master-server-id=" + of.value("SELECT @@server_id"),
                        "h=%s,P=%d,u=root".formatted(target.host(), target.port())))
                .replaceFirst("(?s)^.*?([\\d.]+)\\s*$", "$1"));
        assertThat(lag.applyAsDouble(second)).isGreaterThan(3.5);
        Await.until("the channel that runs has little lag", () -> lag.applyAsDouble(source) < 2.5);
    }

    @Test
    void mysqldExporterReadsIt() throws IOException {
        String program = program("prometheus-mysqld-exporter");
        start("--heartbeat-table=heartbeat.heartbeat");
        target.awaitValue("SELECT ts > '2000' FROM heartbeat.heartbeat", "1");
        Path login = Files.writeString(
                servers.newFolder().resolve("my.cnf"),
                "[client]\nuser=exporter\npassword=secret\nhost=%s\nport=%d\n".formatted(target.host(), target.port()));
        target.run("CREATE USER exporter IDENTIFIED BY 'secret'; GRANT SELECT ON heartbeat.* TO exporter");
        String address = "127.0.0.1:" + Sandbox.freePort();
        try (BatonProcess exporter = BatonProcess.startCommand(List.of(
                program, "--config.my-cnf=" + login, "--collect.heartbeat", "--web.listen-address=" + address))) {
            Await.until("the exporter listens", () -> exporter.log().contains("Listening on"));
            Await.until("the exporter shows little lag", () -> {
                String metrics = get("http://" + address + "/metrics");
                return Math.abs(seconds(metrics, "now") - seconds(metrics, "stored") - 1.5) < 1.5;
            });
        }
    }

    private double seconds(String metrics, String which) {
        String series = "mysql_heartbeat_%s_timestamp_seconds{server_id=\"%s\"} "
                .formatted(which, source.value("SELECT @@server_id"));
        assertThat(metrics).contains(series);
        return Double.parseDouble(
                metrics.substring(metrics.indexOf(series) + series.length()).split("\n", 2)[0]);
    }

    private static String get(String url) {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(url)).timeout(Await.TIMEOUT).build();
        return HttpClient.newHttpClient()
                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
    }

    private static String program(String name) {
        return Programs.onPath(name)
                .map(Path::toString)
                .orElseGet(() -> Assumptions.abort(name + " is not on the PATH."));
    }

    private void awaitLag(String condition) {
        target.awaitValue("SELECT " + LAG + " " + condition + " FROM percona.heartbeat", "1");
    }
}
