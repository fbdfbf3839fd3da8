package dev.baton.it.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.openqa.selenium.json.Json;

/** One connector's life, from validation to deletion. Each test goes on from the one before it. */
@EnabledIfSystemProperty(named = "baton.kafka", matches = ".+", disabledReason = "It runs with -Pkafka")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WorkersIT extends OnTwoWorkers {
    private static final List<String> FIRST = TENANTS.subList(0, 3);
    private static final String VALIDATE = "/connector-plugins/BatonConnector/config/validate";

    @Test
    @Order(1)
    void validationNamesTheKeyAtFault() {
        Map<String, String> config = config(FIRST);
        assertThat(rest("PUT", VALIDATE, config)).contains("\"error_count\":0");
        assertThat(rest("GET", "/connector-plugins/BatonConnector/config")).contains("replicate-do-db");

        config.put("channel.ash.source-delay", config.get("channel.ash.source"));
        assertThat(rest("PUT", VALIDATE, config))
                .contains("\"error_count\":1", "channel.ash.source-delay: --source-delay", "baton:***@");
        config.put("replicate-do-bd", "x");
        assertThat(rest("PUT", CONNECTOR + "/config", config)).contains("\"error_code\":400", "replicate-do-db");
    }

    @Test
    @Order(2)
    void channelsAreSpreadAndTheirLagIsAMetric() {
        rest("PUT", CONNECTOR + "/config", config(FIRST));
        awaitRunningOn(workers);
        awaitFlowing(FIRST);
        assertThat(List.of(channelsOf(0).size(), channelsOf(1).size())).containsExactlyInAnyOrder(1, 2);

        String channel = channelsOf(0).get(0);
        Worker worker = workerOf(0);
        command("pause", "--channel=" + channel, "--stage=sql").assertSuccess();
        awaitMetric(worker, channel, "lag-ms", lag -> (double) lag > 2000);
        assertThat((Double) worker.metric(channel, "backlog-transactions")).isPositive();
        assertThat(worker.metric(channel, "state")).isEqualTo("paused");
        command("resume", "--channel=" + channel).assertSuccess();
        awaitMetric(worker, channel, "lag-ms", lag -> (double) lag < 1000);

        List<Map<String, Object>> statuses =
                new Json().toType(command("status", "--json").assertSuccess().out(), Json.LIST_OF_MAPS_TYPE);
        assertThat(statuses).extracting(status -> status.get("Channel_Name")).containsExactlyElementsOf(FIRST);
    }

    @Test
    @Order(3)
    void aStoppedChannelFailsItsTaskAloneAndARestartResumesIt() {
        int task = sharedTask();
        String channel = channelsOf(task).get(0);
        String neighbour = channelsOf(task).get(1);
        String epoch = epoch(neighbour);
        assertThat(stop(channel, task, 1)).contains("channel " + channel, "1062", "baton resume --target=");
        assertThat(awaitTasks("any", tasks -> true).get(1 - task).state()).isEqualTo("RUNNING");

        awaitMetric(workerOf(task), channel, "lag-ms", lag -> (double) lag > 3000);
        assertThat(workerOf(task).metric(channel, "stopped")).isEqualTo(1.0);
        assertThat(workerOf(task).metric(neighbour, "state")).isEqualTo("running");
        awaitFlowing(FIRST.stream().filter(other -> !other.equals(channel)).toList());
        assertThat(epoch(neighbour)).as("It was never started anew").isEqualTo(epoch);
        assertThat(command("status", "--channel=" + channel).assertSuccess().out())
                .contains("Last_SQL_Errno: 1062");

        target.runUnlogged("DELETE FROM " + channel + ".t");
        restart(task);
        assertThat(target.value("SELECT note FROM " + channel + ".t")).isEqualTo("source");
        awaitMetric(workerOf(task), channel, "stopped", stopped -> stopped.equals(0.0));
    }

    @Test
    @Order(4)
    void skipAndRepairNeedOnlyTheTarget() {
        int task = sharedTask();
        String channel = channelsOf(task).get(1);
        String gtid = Pattern.compile("baton skip --target=\\S+ --channel=" + channel + " (\\S+)")
                .matcher(stop(channel, task, 2))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        assertThat(command("skip", gtid).exitStatus()).isEqualTo(2);
        assertThat(command("skip", "--channel=" + channel, gtid).assertSuccess().out())
                .contains(channel + ".t: 1 insert");
        restart(task);
        assertThat(target.value("SELECT note FROM " + channel + ".t")).isEqualTo("target");

        stop(channel, task, 3);
        assertThat(command("repair", "--channel=" + channel).assertSuccess().out())
                .contains(channel + ".t: 0 inserted, 2 updated");
        awaitFlowing(FIRST);
        assertThat(target.value("SELECT COUNT(*) FROM baton.command")).isEqualTo("0");
    }

    /** One task is still failed, so Connect tells only the other. */
    @Test
    @Order(5)
    void aPauseOfTheConnectorHoldsEveryChannel() {
        rest("PUT", CONNECTOR + "/pause");
        for (int task = 0; task < 2; task++) {
            for (String channel : channelsOf(task)) {
                awaitMetric(workerOf(task), channel, "state", "ended"::equals);
            }
        }
        String totals = "SELECT ash.total.n + birch.total.n + cedar.total.n FROM ash.total, birch.total, cedar.total";
        String held = target.value(totals);
        source.awaitValue("SELECT (" + totals + ") > " + source.value(totals) + " + 150", "1");
        assertThat(target.value(totals)).isEqualTo(held);

        rest("PUT", CONNECTOR + "/resume");
        awaitFlowing(FIRST);
    }

    @Test
    @Order(6)
    void aChannelIsAddedThroughRest() {
        rest("PUT", CONNECTOR + "/config", config(TENANTS));
        awaitFlowing(TENANTS);
        awaitRunningOn(workers);
        assertThat(channelsOf(0)).hasSize(2);
    }

    @Test
    @Order(7)
    void theChannelsOfAKilledWorkerMove() {
        Worker killed = workerOf(0);
        asked = otherThan(killed);
        killed.kill();
        awaitFlowing(TENANTS);
        awaitRunningOn(List.of(asked));
    }

    @Test
    @Order(8)
    void aWorkerThatReturnsRemovesWhatItLeft() {
        Worker killed = otherThan(asked);
        channelsOf(0)
                .forEach(channel -> assertThat(folderOn(killed, channel)).isDirectoryContaining("glob:**/relay.0*"));
        killed.startAgain();
        awaitRunningOn(workers);
        awaitFlowing(TENANTS);
        awaitNoLeftRelayLogs();
    }

    @Test
    @Order(9)
    void aFrozenWorkerThatReturnsWritesNothing() {
        Worker frozen = workerOf(0);
        asked = otherThan(frozen);
        frozen.signal("STOP");
        awaitRunningOn(List.of(asked));
        awaitFlowing(TENANTS);
        frozen.signal("CONT");
        awaitRunningOn(workers);
        awaitFlowing(TENANTS);
        awaitNoLeftRelayLogs();
    }

    @Test
    @Order(10)
    void theTargetEqualsTheSource() {
        tenants.close();
        List<String> verify = new ArrayList<>(List.of("verify", "--target=" + target.url()));
        for (String channel : TENANTS) {
            command(
                            "wait",
                            "--channel=" + channel,
                            "--gtids=" + source.position().gtids())
                    .assertSuccess();
            verify.add("--source=" + channel + "=" + source.url());
            verify.add("--replicate-do-db=" + channel + ":" + channel);
        }
        assertThat(Baton.run(verify).assertSuccess().out()).containsPattern("elm.ledger: [\\d,]{3,} rows, equal");
        target.dump().rowsOnly().assertEqualTo(source.dump().rowsOnly(), "The target's rows differ from the source's");
    }

    /** With one task failed, whose channels Connect does not end. */
    @Test
    @Order(11)
    void aDeletedConnectorLeavesNoThreadOrConnection() {
        String stopped = channelsOf(0).get(0);
        List<String> caughtUp = channelsOf(1);
        Worker failed = workerOf(0);
        stop(stopped, 0, 4);
        command("wait", "--channel=" + caughtUp.get(0), "--caught-up").assertSuccess();
        command("wait", "--channel=" + caughtUp.get(1), "--caught-up").assertSuccess();
        assertThat(failed.batonThreads()).isNotEmpty();
        rest("DELETE", CONNECTOR);
        for (Worker worker : workers) {
            Await.until("baton's threads end", () -> worker.batonThreads().isEmpty());
            assertThat(worker.metric(stopped, "state")).isNull();
            caughtUp.forEach(channel -> assertThat(hasRelayLog(worker, channel)).isFalse());
        }
        target.awaitValue("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = 'baton'", "0");
        assertThat(hasRelayLog(failed, stopped))
                .as("What the target lacks is kept")
                .isTrue();
        command("status", "--channel=" + stopped).assertStopped("No Kafka Connect worker has taken the command");
    }

    @Test
    @Order(12)
    void aResetChannelStartsAnewAndNotFromTheRelayLogThatItLeft() {
        String stopped = TENANTS.stream()
                .filter(channel -> workers.stream().anyMatch(worker -> hasRelayLog(worker, channel))
                        && !target.value("SELECT 1 FROM " + channel + ".t WHERE id = 4")
                                .isEmpty())
                .findFirst()
                .orElseThrow();
        command("reset", "--channel=" + stopped, "--relay-dir=" + kafka.folder.resolve("any"), "--yes")
                .assertSuccess();
        target.runUnlogged("DROP DATABASE " + stopped);
        rest("PUT", CONNECTOR + "/config", config(TENANTS));
        target.awaitValue("SELECT note FROM " + stopped + ".t WHERE id = 4", "source");
        awaitRunningOn(workers);
        command("wait", "--caught-up").assertSuccess();
        awaitNoLeftRelayLogs();
        target.dump().rowsOnly().assertEqualTo(source.dump().rowsOnly(), "The target's rows differ from the source's");
    }

    @Test
    @Order(13)
    void aCutoverEndsOneChannelForGood() {
        int task = channelsOf(0).contains("elm") ? 0 : 1;
        source.run("INSERT INTO elm.t VALUES (5, 'before'); SET GLOBAL super_read_only = ON");
        try {
            Baton.Result cutover = command(
                    "cutover",
                    "--source=elm=" + source.url(),
                    "--replicate-do-db=elm:elm",
                    "--replicate-do-db=elm:elm_archive",
                    "--relay-dir=" + kafka.folder.resolve("any"),
                    "--yes");
            assertThat(cutover.assertSuccess().out()).contains("Channel elm has ended");
        } finally {
            source.run("SET GLOBAL read_only = OFF");
        }
        awaitMetric(workerOf(task), "elm", "state", "ended"::equals);
        awaitRunningOn(workers);

        source.run("INSERT INTO elm.t VALUES (6, 'after')");
        rest("POST", CONNECTOR + "/tasks/" + task + "/restart");
        awaitTasks("the task refuses it", tasks -> tasks.get(task).trace().contains("has been cut over"));
        for (String other : FIRST) {
            source.run("INSERT INTO " + other + ".t VALUES (6, 'after')");
            target.awaitValue("SELECT note FROM " + other + ".t WHERE id = 6", "after");
        }
        assertThat(target.value("SELECT note FROM elm.t WHERE id > 4")).isEqualTo("before");

        rest("PUT", CONNECTOR + "/config", config(FIRST));
        awaitRunningOn(workers);
    }

    @Test
    @Order(14)
    void noPasswordIsShownOrStored() throws IOException {
        Map<String, String> config = config(FIRST);
        config.put("target-password", config.get("target-password").replace(":target}", ":source}"));
        rest("PUT", CONNECTOR + "/config", config);
        awaitTasks(
                "the login fails",
                tasks -> tasks.stream().allMatch(task -> task.trace().contains("Access denied")));

        List<String> texts = new ArrayList<>(answers);
        workers.forEach(worker -> texts.add(worker.log()));
        try (Stream<Path> files = Files.walk(kafka.folder)) {
            for (Path file : files.filter(path -> path.toString().matches(".*(\\.log|/relay/.*)"))
                    .filter(Files::isRegularFile)
                    .toList()) {
                texts.add(Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(texts.stream().flatMap(String::lines))
                .filteredOn(line -> line.contains(SOURCE_PASSWORD) || line.contains(TARGET_PASSWORD))
                .isEmpty();
        assertThat(rest("GET", CONNECTOR + "/topics")).contains("\"topics\":[]");
    }

    private int sharedTask() {
        return channelsOf(0).size() == 2 ? 0 : 1;
    }

    /** Makes a duplicate key, and returns what the task's status says. */
    private String stop(String channel, int task, int id) {
        target.runUnlogged("INSERT INTO " + channel + ".t VALUES (" + id + ", 'target')");
        source.run("INSERT INTO " + channel + ".t VALUES (" + id + ", 'source')");
        return awaitTasks("the task fails", tasks -> tasks.get(task).state().equals("FAILED"))
                .get(task)
                .trace();
    }

    private void restart(int task) {
        rest("POST", CONNECTOR + "/tasks/" + task + "/restart");
        awaitRunningOn(workers);
        awaitFlowing(FIRST);
    }

    private void awaitNoLeftRelayLogs() {
        for (int task = 0; task < 2; task++) {
            Worker own = workerOf(task);
            for (String channel : channelsOf(task)) {
                Await.until(channel + " has one relay log", () -> !hasRelayLog(otherThan(own), channel));
                assertThat(hasRelayLog(own, channel)).isTrue();
            }
        }
    }

    /** Only what skip and repair have saved may stay. */
    private static boolean hasRelayLog(Worker worker, String channel) {
        String[] files = folderOn(worker, channel).toFile().list();
        return files != null && !Stream.of(files).allMatch(file -> file.matches("(skipped|repair)-.*"));
    }
}
