package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rings and chains. The tables have no key, so that an echo shows as a second row. */
class LoopsIT extends OnSharedServers {
    private static final String PRESERVE = "--preserve-gtids";
    private static final Duration STILLNESS = Duration.ofMillis(700);

    private final Server third = servers.nativeReplica().server();

    private static void work(Server server, String database) {
        server.run("""
                CREATE DATABASE %1$s; USE %1$s; CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2);
                ALTER TABLE t ADD KEY (n); UPDATE t SET n = n + 1; CREATE TABLE copy SELECT * FROM t;
                XA START 'x'; INSERT INTO t VALUES (9); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
                SET binlog_format = STATEMENT; INSERT INTO copy VALUES (7); TRUNCATE t; INSERT INTO t VALUES (4)
                """.formatted(database));
    }

    /** Only time can show that nothing more happens. */
    private void awaitStillness() {
        Await.until("no server logs anything more", () -> {
            List<?> before = List.of(source.position(), target.position());
            LockSupport.parkNanos(STILLNESS.toNanos());
            return before.equals(List.of(source.position(), target.position()));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql", PRESERVE})
    void twoBatonsNeitherEchoNorTradeCheckpoints(String option) {
        Link back = link(target, source);
        try (BatonProcess there = link.start(option);
                BatonProcess home = back.start(option)) {
            work(source, "a");
            work(target, "b");
            link.await(there, home);
            back.await(there, home);
            source.run("INSERT INTO b.t VALUES (5)");
            target.run("INSERT INTO a.t VALUES (6)");
            link.await(there, home);
            back.await(there, home);
            awaitStillness();
            assertThat(there.log() + home.log()).doesNotContain("stopped:");
        }
        link.assertEqual();
        assertThat(source.value("SELECT n FROM a.t ORDER BY n")).isEqualTo("4; 6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DO 0", "SET GLOBAL binlog_row_image = MINIMAL", "SET GLOBAL binlog_format = MIXED"})
    void ringOfThreeSurvivesRestarts(String setting) {
        List<Link> ring = List.of(link, link(target, third), link(third, source));
        for (Link hop : ring) {
            hop.source().run(setting);
            work(hop.source(), "d" + ring.indexOf(hop));
            hop.source()
                    .run("CREATE TABLE d%1$d.plain (n INT) ENGINE = MyISAM; INSERT INTO d%1$d.plain VALUES (1)"
                            .formatted(ring.indexOf(hop)));
        }
        for (int lap = 0; lap < 3; lap++) {
            ring.forEach(hop -> hop.catchUp().assertSuccess());
        }
        ring.forEach(Link::assertEqual);
        assertThat(source.value("SELECT COUNT(*) FROM d0.t, d1.copy, d2.plain")).isEqualTo("3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void chainKeepsEachCheckpointAndFullImages(String writer) {
        source.run("""
                CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, n INT);
                INSERT INTO app.t VALUES (1, 0), (2, 0), (3, 0)""");
        Link onward = link(target, third);
        link.assertCatchesUp(writer);
        onward.assertCatchesUp(writer);
        // Without the column that was the key, only the rest of a before image can find the row.
        third.runUnlogged("ALTER TABLE app.t DROP PRIMARY KEY; INSERT INTO app.t VALUES (1, 8), (2, 8)"
                + "; ALTER TABLE app.t ORDER BY n DESC");
        source.run("UPDATE app.t SET n = 1 WHERE id = 1; DELETE FROM app.t WHERE id = 2");
        link.assertCatchesUp(writer);
        onward.catchUp(writer).assertSuccess();
        assertThat(third.value("SELECT * FROM app.t ORDER BY id, n")).isEqualTo("1, 1; 1, 8; 2, 8; 3, 0");
        assertThat(third.value("SELECT source_uuid FROM baton.checkpoint"))
                .isEqualTo(target.value("SELECT @@server_uuid"));
    }

    @Test
    void errorBehindAnotherBatonsBookkeepingIsFound() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        Link onward = link(target, third);
        link.catchUp().assertSuccess();
        onward.catchUp().assertSuccess();
        third.run("INSERT INTO app.t VALUES (1)");
        source.run("CREATE DATABASE other; INSERT INTO app.t VALUES (1)");
        link.catchUp().assertSuccess();
        onward.catchUp().assertStopped("error 1062");
    }

    @Test
    void preservedGtidsAreAllOnTheTarget() {
        String[] options = {PRESERVE, "--replicate-wild-ignore-table=skipped.%"};
        work(source, "a");
        work(source, "skipped");
        link.catchUp(options).assertSuccess();
        work(source, "b");
        source.run("CREATE USER someone; DROP DATABASE skipped");
        link.assertCatchesUp(options);
        assertThat(target.position().gtids().split(",", -1))
                .contains(source.position().gtids());
    }

    @Test
    void skippedErrorsKeepTheirGtids() {
        target.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1)");
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1), (2)");
        link.assertCatchesUp(PRESERVE, "--replica-skip-errors=ddl_exist_errors,1062");
        assertThat(target.hasExecuted(source.position().gtids())).isTrue();
    }

    @Test
    void ringWithANativeReplicaWorksWithPreservedGtids() {
        NativeReplica back = new NativeReplica(source);
        back.follow(target, List.of());
        try (BatonProcess baton = link.start(PRESERVE)) {
            work(source, "a");
            work(target, "b");
            link.await(baton);
            back.await(target.position());
            link.await(baton);
            awaitStillness();
            assertThat(baton.log()).doesNotContain("stopped:");
        }
        link.assertEqual();
    }

    @Test
    void ringWithANativeReplicaIsRefusedWithoutThem() {
        for (Server server : List.of(source, target)) {
            server.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t (n INT)");
        }
        source.run("INSERT INTO app.t VALUES (1)");
        link.catchUp().assertSuccess();
        NativeReplica back = new NativeReplica(source);
        back.follow(target, List.of());
        back.await(target.position());
        link.catchUp().assertStopped(PRESERVE);
        assertThat(target.value("SELECT COUNT(*) FROM app.t")).isEqualTo("1");
    }
}
