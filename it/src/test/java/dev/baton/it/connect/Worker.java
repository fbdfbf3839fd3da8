package dev.baton.it.connect;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.json.Json;

/** A distributed Connect worker. It has a working folder of its own, so a relative path stands for its machine's disk. */
final class Worker implements AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(100);

    final Path folder;
    final String id = "127.0.0.1:" + Sandbox.freePort();
    private final int jmxPort = Sandbox.freePort();
    private final Kafka kafka;
    private final StringBuilder earlierLogs = new StringBuilder();
    private BatonProcess process;

    /** @param discovery how it finds plugins */
    Worker(Kafka kafka, String name, String discovery) throws IOException {
        this.kafka = kafka;
        folder = Files.createDirectory(kafka.folder.resolve(name));
        Files.writeString(folder.resolve("worker.properties"), """
                bootstrap.servers=%s
                listeners=http://%s
                plugin.path=%s
                plugin.discovery=%s
                group.id=workers
                key.converter=org.apache.kafka.connect.json.JsonConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                config.storage.topic=configs
                config.storage.replication.factor=1
                offset.storage.topic=offsets
                offset.storage.replication.factor=1
                offset.storage.partitions=1
                status.storage.topic=statuses
                status.storage.replication.factor=1
                status.storage.partitions=1
                scheduled.rebalance.max.delay.ms=0
                config.providers=file
                config.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider
                """.formatted(
                        kafka.address, id, kafka.folder.resolve("plugins"), discovery));
        process = launch();
    }

    private BatonProcess launch() {
        return kafka.java(
                folder,
                "-Dcom.sun.management.jmxremote.host=127.0.0.1",
                "-Dcom.sun.management.jmxremote.port=" + jmxPort,
                "-Dcom.sun.management.jmxremote.authenticate=false",
                "-Dcom.sun.management.jmxremote.ssl=false",
                "-Djava.rmi.server.hostname=127.0.0.1",
                "org.apache.kafka.connect.cli.ConnectDistributed",
                "worker.properties");
    }

    void awaitReady() {
        Await.until("worker " + id + " is ready", () -> {
            if (!process.process().isAlive()) {
                throw new AssertionError(log());
            }
            HttpResponse<String> health = send("GET", "/health", null);
            return health != null && health.statusCode() == 200;
        });
    }

    /** Repeats the request while the workers rebalance, or the connector is yet to be known. */
    String rest(String method, String path, @Nullable Object body) {
        StringBuilder answer = new StringBuilder();
        Await.until(method + " " + path + " is answered", () -> {
            HttpResponse<String> response = send(method, path, body);
            if (response == null || List.of(404, 409, 500).contains(response.statusCode())) {
                return false;
            }
            answer.append(response.body());
            return true;
        });
        return answer.toString();
    }

    private @Nullable HttpResponse<String> send(String method, String path, @Nullable Object body) {
        LockSupport.parkNanos(BETWEEN_REQUESTS.toNanos());
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + id + path))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Content-Type", "application/json")
                .timeout(Duration.ofSeconds(30))
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : new Json().toJson(body)))
                .build();
        try {
            return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException notListening) {
            return null;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Null if this worker has no such metric. */
    @Nullable
    Object metric(String channel, String name) {
        return jmx(server -> {
            try {
                ObjectName pattern = new ObjectName("kafka.connect:type=plugins,channel=" + channel + ",*");
                for (ObjectName found : server.queryNames(pattern, null)) {
                    return server.getAttribute(found, name);
                }
                return null;
            } catch (JMException removedMeanwhile) {
                return null;
            }
        });
    }

    /** The names of the threads that run baton's code, or one of its pools. */
    List<String> batonThreads() {
        return Objects.requireNonNull(jmx(server -> Stream.of(
                        ManagementFactory.getPlatformMXBean(server, ThreadMXBean.class)
                                .dumpAllThreads(false, false))
                .filter(thread -> thread.getThreadName().matches("writer|read-ahead|baton.*|target.*|FileSystemWatch.*")
                        || Stream.of(thread.getStackTrace())
                                .anyMatch(frame -> frame.getClassName().startsWith("dev.baton.")))
                .map(thread -> thread.getThreadName())
                .toList()));
    }

    private interface JmxQuery<T> {
        @Nullable
        T ask(MBeanServerConnection server) throws IOException;
    }

    private <T> @Nullable T jmx(JmxQuery<T> query) {
        LockSupport.parkNanos(BETWEEN_REQUESTS.toNanos());
        try (JMXConnector connector = JMXConnectorFactory.connect(
                new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + jmxPort + "/jmxrmi"))) {
            return query.ask(connector.getMBeanServerConnection());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void signal(String name) {
        Programs.run(
                List.of("sh", "-c", "kill -" + name + " " + process.process().pid()));
    }

    void kill() {
        process.kill();
    }

    void startAgain() {
        earlierLogs.append(process.log());
        process.close();
        process = launch();
        awaitReady();
    }

    String log() {
        return earlierLogs + process.log();
    }

    @Override
    public void close() {
        process.close();
    }
}
