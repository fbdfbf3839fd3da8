package dev.baton.it.connect;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.openqa.selenium.json.Json;

/** A broker, two workers, and tenants under load, each of which is a database and a channel of one connector. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnTwoWorkers {
    static final String CONNECTOR = "/connectors/tenants";
    static final List<String> TENANTS = List.of("ash", "birch", "cedar", "elm");

    /** The first needs no encoding, and goes into URLs. */
    static final String SOURCE_PASSWORD = "source-secret-1";

    static final String TARGET_PASSWORD = "target%secret@2";

    record Task(String state, String worker, String trace) {}

    final List<Worker> workers = new ArrayList<>();
    final List<String> answers = new ArrayList<>();
    Server source;
    Server target;
    Kafka kafka;
    Tenants tenants;

    /** The one that gets the requests. */
    Worker asked;

    private Path secrets;

    @BeforeAll
    void startCluster() throws IOException {
        Topology servers = Topology.fresh();
        kafka = new Kafka(servers.newFolder());
        workers.add(new Worker(kafka, "first", "service_load"));
        workers.add(new Worker(kafka, "second", "hybrid_warn"));
        asked = workers.get(0);
        source = servers.source();
        target = servers.target();
        String account = "CREATE USER baton IDENTIFIED BY '%s'; GRANT ALL ON *.* TO baton";
        source.runUnlogged(account.formatted(SOURCE_PASSWORD));
        target.runUnlogged(account.formatted(TARGET_PASSWORD));
        secrets = Files.writeString(
                servers.newFolder().resolve("secrets"), "source=" + SOURCE_PASSWORD + "\ntarget=" + TARGET_PASSWORD);
        workers.forEach(Worker::awaitReady);
        tenants = new Tenants(source, TENANTS);
    }

    @AfterAll
    void endCluster() throws IOException {
        for (Worker worker : workers) {
            Files.writeString(Path.of("target", "worker-" + worker.folder.getFileName() + ".log"), worker.log());
            worker.close();
        }
        if (kafka != null) {
            kafka.close();
        }
        if (tenants != null) {
            tenants.close();
        }
    }

    final Map<String, String> config(List<String> channels) {
        Map<String, String> config = new HashMap<>(Map.of(
                "name", "tenants",
                "connector.class", "dev.baton.connect.BatonConnector",
                "tasks.max", "2",
                "relay-dir", "relay",
                "replica-net-timeout", "15",
                "target", target.url().replace("root", "baton"),
                "target-password", "${file:" + secrets + ":target}"));
        for (String channel : channels) {
            config.put(
                    "channel." + channel + ".source",
                    source.url().replace("root", "baton:${file:" + secrets + ":source}"));
            config.put("channel." + channel + ".replicate-do-db.1", channel);
            config.put("channel." + channel + ".replicate-do-db.2", channel + "_archive");
        }
        return config;
    }

    /** Keeps the answer, to be searched for passwords. */
    final String rest(String method, String path, Object... body) {
        String answer = asked.rest(method, path, body.length == 0 ? null : body[0]);
        answers.add(answer);
        return answer;
    }

    final List<Task> awaitTasks(String what, Predicate<List<Task>> condition) {
        List<Task> tasks = new ArrayList<>();
        try {
            Await.until(what, () -> {
                Map<String, List<Map<String, String>>> status =
                        new Json().toType(rest("GET", CONNECTOR + "/status"), Json.MAP_TYPE);
                tasks.clear();
                status.get("tasks")
                        .forEach(task -> tasks.add(
                                new Task(task.get("state"), task.get("worker_id"), task.getOrDefault("trace", ""))));
                return tasks.size() == 2 && condition.test(tasks);
            });
        } catch (AssertionError timeout) {
            throw new AssertionError("The tasks are " + tasks, timeout);
        }
        return tasks;
    }

    final void awaitRunningOn(List<Worker> expected) {
        Set<String> ids = expected.stream().map(worker -> worker.id).collect(Collectors.toSet());
        awaitTasks(
                "the tasks run on " + ids,
                tasks -> tasks.stream().allMatch(task -> task.state().equals("RUNNING"))
                        && tasks.stream()
                                .map(Task::worker)
                                .collect(Collectors.toSet())
                                .equals(ids));
    }

    final List<String> channelsOf(int task) {
        List<Map<String, Map<String, String>>> tasks =
                new Json().toType(rest("GET", CONNECTOR + "/tasks"), Json.LIST_OF_MAPS_TYPE);
        return List.of(tasks.get(task).get("config").get("task.channels").split(","));
    }

    final Worker workerOf(int task) {
        String id = awaitTasks("there are tasks", tasks -> true).get(task).worker();
        return workers.stream()
                .filter(worker -> worker.id.equals(id))
                .findFirst()
                .orElseThrow();
    }

    final Worker otherThan(Worker worker) {
        return workers.get(1 - workers.indexOf(worker));
    }

    /** Waits until the target has a transaction of each that the source commits after this call. */
    final void awaitFlowing(List<String> channels) {
        Map<String, String> totals = new HashMap<>();
        channels.forEach(channel -> totals.put(channel, source.value("SELECT n FROM " + channel + ".total")));
        totals.forEach((channel, n) -> target.awaitValue("SELECT n > " + n + " FROM " + channel + ".total", "1"));
    }

    final void awaitMetric(Worker worker, String channel, String name, Predicate<Object> condition) {
        Await.until(name + " of " + channel + " is as expected", () -> {
            Object value = worker.metric(channel, name);
            return value != null && condition.test(value);
        });
    }

    /** With the target, and no relay folder. */
    final Baton.Result command(String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        arguments.add("--target=" + target.url());
        Baton.Result result = Baton.run(arguments);
        answers.add(result.toString());
        return result;
    }

    final String epoch(String channel) {
        return target.value("SELECT epoch FROM baton.checkpoint WHERE channel = '" + channel + "'");
    }

    static Path folderOn(Worker worker, String channel) {
        return worker.folder.resolve("relay/connect-tenants").resolve(channel);
    }
}
