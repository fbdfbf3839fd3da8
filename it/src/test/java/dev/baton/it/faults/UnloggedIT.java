package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A source that logs only the databases d and my_db, and nothing that it applies as a replica. */
class UnloggedIT extends OnSharedServers {
    private static final String ONLY_D = "--replicate-do-db=d";
    private static final String TABLE = "CREATE DATABASE d; USE d; CREATE TABLE t (n INT); INSERT INTO t VALUES (1)";
    private static final String REPLICA = "log_replica_updates=OFF";
    private static final String RING = "circle for ever";

    private static Server narrow;

    @BeforeAll
    static void start() {
        narrow = Server.start("--binlog-do-db=d", "--binlog-do-db=my_db", "--log-slave-updates=OFF");
    }

    @AfterAll
    static void stop() {
        narrow.close();
    }

    @BeforeEach
    void reset() {
        narrow.reset();
        for (Server server : List.of(narrow, source, target)) {
            server.runUnlogged("CREATE USER repl; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO repl;"
                    + "GRANT SELECT ON d.* TO repl");
        }
    }

    /** With no more than the documented grants on the source. */
    private static List<String> command(String name, String from, Server to, Path folder, String... options) {
        List<String> command = new ArrayList<>(List.of(
                name, "--source=" + from.replace("root", "repl"), "--target=" + to.url(), "--relay-dir=" + folder));
        command.addAll(List.of(options));
        return command;
    }

    private List<String> run(Server from, Server to, String... options) {
        return command("run", from.url(), to, servers.newFolder(), options);
    }

    private Baton.Result check(String... options) {
        return Baton.run(command("check", narrow.url(), target, servers.newFolder(), options));
    }

    private static void awaitLog(BatonProcess baton, String text) {
        Link.showingLogs(() -> Await.until(text, () -> baton.log().contains(text)), baton);
    }

    @Test
    void everyStartIsRefusedBeforeAnythingIsWritten() {
        narrow.run(TABLE);
        for (String start : List.of(
                "copy", "earliest", "latest", "gtids:", narrow.position().file() + ":4")) {
            Baton.catchUp(run(narrow, target, "--start=" + start)).assertStopped("binlog-do-db=d,my_db");
        }
        assertThat(target.value("SHOW DATABASES")).doesNotContain("baton");
    }

    @Test
    void theChannelsRulesDecide() {
        narrow.run(TABLE);
        check(ONLY_D, "--replicate-do-db=later").assertStopped("'later'");
        check("--replicate-wild-do-table=d%.%").assertStopped("present or future");
        check("--replicate-rewrite-db=e->d", ONLY_D).assertStopped("'e'");
        narrow.runUnlogged("GRANT SELECT ON my_db.* TO repl");
        check("--replicate-wild-do-table=d.%", "--replicate-wild-do-table=my_db.%")
                .assertSuccess();
        check("--replicate-rewrite-db=d->e", "--replicate-do-db=e").assertSuccess();
        Baton.catchUp(run(narrow, target, "--replicate-do-table=d.t")).assertSuccess();
        assertThat(target.value("SELECT n FROM d.t")).isEqualTo("1");
        narrow.run("SET GLOBAL binlog_format = MIXED");
        check(ONLY_D).assertStopped("default database");
    }

    @Test
    void applyJudgesWhatFetchHasSeen() {
        narrow.run(TABLE);
        Path folder = servers.newFolder();
        Baton.fetchAll(narrow, folder);
        List<String> apply = new ArrayList<>(List.of("apply", "--target=" + target.url(), "--relay-dir=" + folder));
        Baton.catchUp(apply).assertStopped("binlog-do-db");
        apply.add(ONLY_D);
        Baton.catchUp(apply).assertSuccess();
    }

    @Test
    void aSourceThatBecomesAReplicaStopsTheChannel() {
        narrow.run(TABLE);
        try (BatonProcess baton = BatonProcess.start(run(narrow, target, ONLY_D, "--start=earliest"))) {
            awaitLog(baton, "Fetching from");
            new NativeReplica(narrow).pointAt(source, "");
            awaitLog(baton, REPLICA);
        }
        check(ONLY_D).assertStopped(REPLICA);
        narrow.run("CHANGE REPLICATION FILTER REPLICATE_DO_DB = (other)");
        check(ONLY_D).assertSuccess();
    }

    @Test
    void aFormerReplicasLogIsNotWhole() {
        source.run(TABLE);
        NativeReplica replica = new NativeReplica(narrow);
        replica.follow(source, List.of());
        replica.await(source.position());
        narrow.run("STOP REPLICA; RESET REPLICA ALL");
        check(ONLY_D, "--start=earliest").assertStopped("its binlog lacks");
        Baton.catchUp(run(narrow, target, ONLY_D, "--start=earliest")).assertStopped("its binlog lacks");
        Baton.catchUp(run(narrow, target, ONLY_D)).assertSuccess();
        assertThat(target.value("SELECT n FROM d.t")).isEqualTo("1");
    }

    @Test
    void transactionsThatComeWithADumpStopTheChannel() {
        try (BatonProcess baton = link.start()) {
            link.await(baton);
            source.run("SET GLOBAL gtid_purged = '+aaaaaaaa-0000-0000-0000-000000000000:1-3'");
            awaitLog(baton, "1-3, which its binlog lacks");
        }
    }

    @Test
    void aFailoverToSuchASourceStopsTheChannel() throws Exception {
        Path folder = servers.newFolder();
        try (Proxy name = new Proxy(source);
                BatonProcess baton = BatonProcess.start(command("run", name.url(), target, folder, "--start=latest"))) {
            awaitLog(baton, "Fetching from");
            name.pointAt(narrow);
            name.cutAll();
            awaitLog(baton, "binlog-do-db");
            Await.until(
                    "status shows the cause",
                    () -> Baton.run("status", "--relay-dir=" + folder).out().contains("binlog-do-db"));
        }
    }

    @Test
    void theSecondBatonOfARingIsRefused() {
        source.runUnlogged(TABLE);
        narrow.runUnlogged(TABLE);
        List<String> there = run(source, narrow, ONLY_D, "--start=latest");
        List<String> back = run(narrow, source, ONLY_D, "--start=latest");
        try (BatonProcess baton = BatonProcess.start(there)) {
            awaitLog(baton, "Fetching from");
            Baton.catchUp(back).assertStopped(RING);
            source.run("INSERT INTO d.t VALUES (2)");
            narrow.awaitValue("SELECT n FROM d.t ORDER BY n", "1; 2");
            // Other databases, and other targets, make no ring.
            Baton.catchUp(run(narrow, target, ONLY_D, "--start=latest")).assertSuccess();
            Baton.catchUp(run(narrow, source, "--replicate-do-db=my_db", "--start=latest"))
                    .assertSuccess();
        }
        // An account that may read the other baton's checkpoint sees it also while that is down.
        link(narrow, source).catchUp(ONLY_D).assertStopped(RING);
    }

    @Test
    void alsoIfThatOneReadsAWholeLog() {
        try (BatonProcess baton = BatonProcess.start(run(narrow, source, ONLY_D, "--start=latest"))) {
            awaitLog(baton, "Fetching from");
            Baton.catchUp(run(source, narrow, "--start=latest")).assertStopped(RING);
        }
    }

    @Test
    void aNativeRingIsSeenWithoutPerformanceSchema() {
        target.run("CREATE DATABASE d");
        NativeReplica replica = new NativeReplica(source);
        replica.follow(target, List.of());
        replica.await(target.position());
        Baton.catchUp(run(source, target, "--start=latest")).assertStopped("native replica of the target");
    }
}
