package dev.baton.it.operating;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Channel cN brings shard_N.t of the one source into the merged table shop.t. */
class ReloadIT {
    private static final String SECRET = "n0t-to-be-shown";

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();
    private final Path relayDir = servers.newFolder();
    private final Path config = servers.newFolder().resolve("baton.cnf");

    @BeforeEach
    void createShards() {
        for (int shard = 1; shard <= 3; shard++) {
            source.run(("CREATE DATABASE shard_%1$d; CREATE TABLE shard_%1$d.t (id INT PRIMARY KEY);"
                            + " INSERT INTO shard_%1$d.t VALUES (%1$d1), (%1$d2), (%1$d3)")
                    .formatted(shard));
        }
    }

    @Test
    void channelsStartRestartAndEndWhileAnotherKeepsItsConnections() throws IOException {
        configure(channel(1));
        reload().assertStopped("No baton run is running");
        try (BatonProcess baton = BatonProcess.start("run", "--config=" + config, "--http=0")) {
            awaitRows(baton, 3);
            insert(1, 14);
            awaitRows(baton, 4);
            String epoch = epoch("c1");
            String dumps = "SELECT MAX(ID) FROM information_schema.PROCESSLIST WHERE COMMAND LIKE 'Binlog Dump%'";
            String dump = source.value(dumps);

            try (Session blocker = target.session()) {
                blocker.run("BEGIN; INSERT INTO shop.t VALUES (22, 'c2:shard_2')");
                configure(channel(1), channel(2));
                assertThat(reload().assertSuccess().out()).contains("Channel c2: started", "1 channel is unchanged.");
                String waiting = awaitBlockedConnection(baton);
                insert(1, 15);
                target.awaitValue("SELECT COUNT(*) FROM shop.t WHERE id IN (15, 22)", "1");
                assertThat(awaitBlockedConnection(baton)).isEqualTo(waiting);
                blocker.run("ROLLBACK");
            }
            awaitRows(baton, 8);
            assertThat(target.value("SELECT COUNT(DISTINCT channel) FROM baton.feed"))
                    .isEqualTo("2");
            assertThat(metrics(baton)).contains("\"c1\"", "\"c2\"");

            String before = epoch("c2");
            configure(channel(1), channel(2) + "writer = sql\n");
            assertThat(reload().assertSuccess().out()).contains("Channel c2: restarted");
            insert(2, 24);
            awaitRows(baton, 9);
            assertThat(epoch("c2")).isNotEqualTo(before);
            target.awaitValue("SELECT COUNT(*) FROM baton.channel_heartbeat", "2");

            configure(channel(1));
            assertThat(reload().assertSuccess().out()).contains("Channel c2: ended.");
            assertThat(metrics(baton)).contains("\"c1\"").doesNotContain("\"c2\"");
            assertThat(target.value("SELECT GROUP_CONCAT(channel) FROM baton.channel_heartbeat"))
                    .isEqualTo("c1");
            assertThat(relayDir.resolve("c2/relay.info")).exists();
            insert(2, 25);
            insert(1, 16);
            awaitRows(baton, 10);

            configure(channel(1), channel(2));
            assertThat(reload().assertSuccess().out()).contains("Channel c2: started");
            awaitRows(baton, 11);
            assertThat(epoch("c1")).isEqualTo(epoch);
            assertThat(source.value(dumps + " AND ID = " + dump)).isEqualTo(dump);
            assertThat(baton.terminate().assertSuccess().err()).doesNotContain("ERROR");
        }
        assertThat(relayDir).isDirectoryNotContaining("glob:**/.run-*");
    }

    @Test
    void errorsEndNoChannelThatRunsAndSighupReloads() throws IOException {
        configure(channel(1));
        try (BatonProcess baton = BatonProcess.start("run", "--config=" + config)) {
            awaitRows(baton, 3);
            String epoch = epoch("c1");

            configure(channel(2) + "server-id = mysql://u:" + SECRET + "@localhost\n");
            Baton.Result wrong = reload();
            assertThat(wrong.exitStatus()).isEqualTo(2);
            assertThat(wrong.err())
                    .contains("Nothing was reloaded", "baton.cnf", "--server-id")
                    .doesNotContain(SECRET);

            configure(channel(1), "[baton]\nhttp = 0\n");
            assertThat(reload().err()).contains("--http", "Restart baton");

            configure(channel(1), channel(2).replaceFirst("//[^@]*@", "//nobody:" + SECRET + "@"));
            assertThat(reload().assertStopped("Channel c2: failed to start").toString())
                    .doesNotContain(SECRET);

            configure(channel(2) + "no-such-option = 1\n");
            baton.hangUp();
            Await.until(
                    "it is logged", () -> baton.log().matches("(?s).*ERROR[^\n]*Nothing was reloaded[^\n]*no-such.*"));

            configure(channel(1), channel(2));
            baton.hangUp();
            insert(1, 14);
            awaitRows(baton, 7);
            assertThat(epoch("c1")).isEqualTo(epoch);
            assertThat(baton.terminate().assertSuccess().toString()).doesNotContain(SECRET);
        }
        try (Stream<Path> files = Files.walk(relayDir)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(SECRET);
            }
        }
    }

    @Test
    void eachProcessReloadsItsOwnChannels() throws IOException {
        // The rule matches only in the second process's channel.
        String rule = "[baton]\nignore-events = shard_2.t:delete\n";
        configure(channel(1), channel(2).replace("channel.c", "channel.d"), rule);
        try (BatonProcess first = BatonProcess.start("run", "--config=" + config, "--channel=c1");
                BatonProcess second = BatonProcess.start("run", "--config=" + config, "--channel=d*")) {
            awaitRows(first, 6);
            configure(channel(1), (channel(2) + channel(3)).replace("channel.c", "channel.d"), rule);
            assertThat(Baton.run("reload", "--config=" + config, "--wait=100")
                            .assertSuccess()
                            .out())
                    .containsOnlyOnce("Channel d3: started")
                    .doesNotContain("c1", "d2");
            awaitRows(second, 9);
            assertThat(first.log()).contains("1 channel is unchanged").doesNotContain("d3");

            assertThat(Baton.run("check", "--config=" + config, "--channel=?1")
                            .assertSuccess()
                            .out())
                    .contains("shard_1")
                    .doesNotContain("shard_3");
            assertThat(Baton.run("verify", "--config=" + config, "--channel=?1")
                            .assertSuccess()
                            .out())
                    .contains("shop.t: 3 rows, equal");

            // A process that is left without a channel waits for the next.
            configure(channel(2).replace("channel.c", "channel.d"), rule);
            assertThat(reload().assertSuccess().out()).contains("Channel c1: ended.", "Channel d3: ended.");
            second.kill();
            assertThat(reload().assertSuccess().out()).isEqualTo("0 channels are unchanged.\n");
            first.terminate().assertSuccess();
        }
    }

    @Test
    void aChangeWaitsForARemovedChannelUntilThatIsReset() throws IOException {
        configure(channel(1), channel(2), channel(3));
        try (BatonProcess baton = BatonProcess.start("run", "--config=" + config)) {
            awaitRows(baton, 9);
            configure(channel(1), channel(2));
            assertThat(reload().assertSuccess().out()).contains("Channel c3: ended.");

            for (int shard = 1; shard <= 2; shard++) {
                source.run("ALTER TABLE shard_%1$d.t MODIFY id VARCHAR(9); INSERT INTO shard_%1$d.t VALUES ('text')"
                        .formatted(shard));
            }
            Await.until(
                    "the status names the removed channel",
                    () -> Baton.run("status", "--relay-dir=" + relayDir, "--channel=c2")
                            .out()
                            .contains("Waiting for c3:shard_3.t to"));
            Baton.run("reset", "--config=" + config, "--channel=c3", "--delete-rows", "--yes")
                    .assertSuccess();

            target.awaitValue("SELECT GROUP_CONCAT(id ORDER BY id) FROM shop.t", "11,12,13,21,22,23,text,text");
            assertThat(baton.terminate().assertSuccess().err()).doesNotContain("ERROR");
        }
    }

    @Test
    void aStandbyReloadsAndTakesOverWithItsNewChannels() throws IOException {
        configure(channel(1), channel(2));
        Path otherDir = servers.newFolder();
        try (BatonProcess active = BatonProcess.start("run", "--config=" + config)) {
            awaitRows(active, 6);
            String epoch = epoch("c1");
            try (BatonProcess standby =
                    BatonProcess.start("run", "--config=" + config, "--relay-dir=" + otherDir, "--standby")) {
                Await.until(
                        "it can be reloaded",
                        () -> Baton.run("reload", "--relay-dir=" + otherDir)
                                .out()
                                .contains("2 channels are unchanged."));
                configure(channel(1) + "writer = sql\n", channel(3));
                assertThat(Baton.run("reload", "--relay-dir=" + otherDir)
                                .assertSuccess()
                                .out())
                        .contains("Channel c1: restarted", "Channel c2: ended.", "Channel c3: started");

                // No other process has the new channel, so the standby runs it. The others are as they were.
                insert(2, 24);
                awaitRows(standby, 10);
                assertThat(epoch("c1")).isEqualTo(epoch);
                target.awaitValue("SELECT COUNT(*) FROM baton.channel_heartbeat", "3");

                active.terminate().assertSuccess();
                insert(2, 25);
                insert(1, 14);
                awaitRows(standby, 11);
                assertThat(standby.terminate().assertSuccess().err())
                        .contains("No other baton runs channel c1")
                        .doesNotContain("No other baton runs channel c2", "ERROR");
            }
        }
    }

    @Test
    void aChangedChannelDoesNotGoToAStandbyThatHasItsOldOptions() throws IOException {
        configure(channel(1));
        try (BatonProcess active = BatonProcess.start("run", "--config=" + config, "--standby")) {
            awaitRows(active, 3);
            try (BatonProcess standby = BatonProcess.start(
                    "run", "--config=" + config, "--relay-dir=" + servers.newFolder(), "--standby")) {
                Await.until("it stands by", () -> standby.log().contains("stands by"));
                configure(channel(1) + "ignore-events = shard_1.t:delete\n");

                assertThat(reload().assertSuccess().out()).contains("Channel c1: restarted.");
                source.run("DELETE FROM shard_1.t WHERE id = 11");
                insert(1, 14);

                target.awaitValue("SELECT GROUP_CONCAT(id ORDER BY id) FROM shop.t", "11,12,13,14");
                assertThat(standby.terminate().assertSuccess().err()).doesNotContain("takes it over");
            }
        }
    }

    private String channel(int shard) {
        return "[channel.c%1$d]\nsource = %2$s\nreplicate-do-db = shard_%1$d\n".formatted(shard, source.url());
    }

    private void configure(String... sections) throws IOException {
        Files.writeString(config, """
                [baton]
                target = %s
                relay-dir = %s
                route = shard_%%.t->shop.t
                source-column = origin
                heartbeat-table = baton.heartbeat
                """.formatted(target.url(), relayDir) + String.join("", sections));
    }

    private Baton.Result reload() {
        return Baton.run("reload", "--relay-dir=" + relayDir, "--wait=100");
    }

    private void insert(int shard, int id) {
        source.run("INSERT INTO shard_" + shard + ".t VALUES (" + id + ")");
    }

    private void awaitRows(BatonProcess baton, int count) {
        String tables = "SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'shop'";
        Await.until("the target has " + count + " rows", () -> {
            assertThat(baton.process().isAlive()).as(baton::log).isTrue();
            return target.value(tables).equals("1")
                    && target.value("SELECT COUNT(*) FROM shop.t").equals("" + count);
        });
    }

    private String awaitBlockedConnection(BatonProcess baton) {
        String blocked = "SELECT trx_mysql_thread_id FROM information_schema.INNODB_TRX WHERE trx_state = 'LOCK WAIT'";
        Await.until("the copy waits for a row", () -> {
            assertThat(baton.log()).doesNotContain("ERROR");
            // This view is refreshed only when it has not been read for a tenth of a second.
            return target.value("SELECT SLEEP(0.11)").equals("0")
                    && !target.value(blocked).isEmpty();
        });
        return target.value(blocked);
    }

    private String epoch(String channel) {
        return target.value("SELECT epoch FROM baton.checkpoint WHERE channel = '" + channel + "'");
    }

    private static String metrics(BatonProcess baton) throws IOException {
        Matcher address = Pattern.compile("http://\\S+/").matcher(baton.log());
        assertThat(address.find()).isTrue();
        try (InputStream in = URI.create(address.group() + "metrics").toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
