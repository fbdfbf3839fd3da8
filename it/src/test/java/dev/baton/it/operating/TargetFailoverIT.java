package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The target's address comes to lead to a replica of the target, which has only part of what baton wrote. */
class TargetFailoverIT {
    private static final Pattern CHUNK = Pattern.compile("INSERT INTO baton\\.copy_chunk");

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();
    private final Server replica = servers.nativeReplica().server();
    private final Proxy address = new Proxy(target);
    private final Path relayDir = servers.newFolder();

    @BeforeEach
    void fillSource() {
        source.run("""
                CREATE DATABASE app; CREATE TABLE app.a (id INT PRIMARY KEY, n INT); CREATE TABLE app.b LIKE app.a;
                INSERT INTO app.a
                WITH RECURSIVE s (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 200) SELECT i, 0 FROM s;
                INSERT INTO app.b SELECT * FROM app.a""");
    }

    @AfterEach
    void closeAddress() throws IOException {
        address.close();
    }

    /** With an idle source, the replica has the checkpoint of the copy's end, and fewer chunks. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplicaFromTheMiddleOfTheFirstCopyGetsTheRest(boolean sourceMovesOn) {
        try (BatonProcess baton = BatonProcess.start(command())) {
            awaitCopy(baton);
            if (sourceMovesOn) {
                source.run("UPDATE app.a SET n = 1; DELETE FROM app.b WHERE id % 2");
                target.awaitValue("SELECT COUNT(*) FROM app.b", "100");
            }
            failOver(afterChunk(3));
            assertComplete(baton);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplicaFromBeforeOrWithinALaterCopyGetsIt(boolean within) {
        Baton.catchUp(command("--replicate-do-table=app.a")).assertSuccess();
        String narrow = target.position().gtids();
        int chunks = chunkGtids().size();
        try (BatonProcess baton = BatonProcess.start(command())) {
            awaitCopy(baton);
            failOver(within ? afterChunk(chunks + 2) : narrow);
            assertComplete(baton);
        }
    }

    @Test
    void aRunningCopyIsNotHealthyAndRepeatsTheChunksThatAreGone() {
        var held = address.holdAnswerTo(CHUNK);
        try (BatonProcess baton = BatonProcess.start(command("--http=0"))) {
            for (int chunk = 0; chunk < 6; chunk++) {
                var current = held;
                Await.until("a chunk is written", current::isDone);
                address.heal();
                held = address.holdAnswerTo(CHUNK);
            }
            Await.until("the copy is held up", held::isDone);
            Await.until("it says so", () -> get(baton, "health").startsWith("503 default: unhealthy: its copy is not"));
            assertThat(get(baton, "metrics")).doesNotContain("baton_lag_seconds{");
            assertThat(status()).contains("Seconds_Behind_Source: NULL", " Lag_Ms: NULL");

            failOver(afterChunk(2));
            assertComplete(baton);
            Await.until("it is healthy", () -> get(baton, "health").startsWith("200 default: healthy"));
        }
    }

    @Test
    void theWriterIsChosenAgain() {
        target.run("CREATE USER writer; GRANT ALL ON app.* TO writer; GRANT ALL ON baton.* TO writer;"
                + " GRANT REPLICATION_APPLIER ON *.* TO writer");
        List<String> command = command();
        command.replaceAll(word -> word.startsWith("--target=") ? word.replace("root@", "writer@") : word);
        try (BatonProcess baton = BatonProcess.start(command)) {
            awaitCopy(baton);
            replicate(target.position().gtids());
            replica.run("REVOKE REPLICATION_APPLIER ON *.* FROM writer");
            address.pointAt(replica);
            source.run("UPDATE app.a SET n = 2");
            assertComplete(baton);
            assertThat(baton.log()).contains("Writing SQL");
        }
    }

    private List<String> command(String... more) {
        List<String> command = new ArrayList<>(List.of(
                "run",
                "--source=" + source.url(),
                "--target=" + address.url(),
                "--relay-dir=" + relayDir,
                "--copy-chunk-rows=10",
                "--copy-threads=1",
                "--replica-net-timeout=3"));
        command.addAll(List.of(more));
        return command;
    }

    private static void awaitCopy(BatonProcess baton) {
        Await.until("the copy ends", () -> {
            assertThat(baton.log()).doesNotContain("stopped");
            return baton.log().contains("has finished its copy");
        });
    }

    private List<String> chunkGtids() {
        List<String> gtids = new ArrayList<>();
        String gtid = "";
        for (Map<String, String> event : target.records("SHOW BINLOG EVENTS")) {
            String info = String.valueOf(event.get("Info"));
            if (info.contains("GTID_NEXT")) {
                gtid = info.split("'", -1)[1];
            } else if (info.contains("(baton.copy_chunk)")) {
                gtids.add(gtid);
            }
        }
        return gtids;
    }

    private String afterChunk(int number) {
        return chunkGtids().get(number - 1).replace(":", ":1-");
    }

    private void replicate(String gtids) {
        new NativeReplica(replica).configure(target, List.of());
        replica.run("START REPLICA UNTIL SQL_AFTER_GTIDS = '" + gtids + "'");
        Await.until("the replica is there", () -> replica.hasExecuted(gtids));
        replica.run("STOP REPLICA; RESET REPLICA ALL");
    }

    private void failOver(String gtids) {
        replicate(gtids);
        assertThat(replica.value("CHECKSUM TABLE app.a, app.b"))
                .isNotEqualTo(source.value("CHECKSUM TABLE app.a, app.b"));
        address.pointAt(replica);
        address.heal();
    }

    private void assertComplete(BatonProcess baton) {
        String sums = "CHECKSUM TABLE app.a, app.b";
        Await.until("the replica has all rows", () -> {
            assertThat(baton.log()).doesNotContain("stopped");
            return replica.value(sums).equals(source.value(sums));
        });
        source.run("INSERT INTO app.b VALUES (1000, 0)");
        replica.awaitValue("SELECT COUNT(*) FROM app.b WHERE id = 1000", "1");
        replica.dump().assertEqualTo(source.dump(), "The replica differs from the source");
    }

    private String status() {
        return Baton.run("status", "--relay-dir=" + relayDir).out();
    }

    private static String get(BatonProcess baton, String path) {
        Matcher url = Pattern.compile("are at (http\\S+)").matcher(baton.log());
        assertThat(url.find()).isTrue();
        HttpResponse<String> answer = HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(url.group(1) + path)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        return answer.statusCode() + " " + answer.body();
    }
}
