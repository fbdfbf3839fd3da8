package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shards that start with a copy, and meet changes, kills and resets on the way. */
class CopiedShardsIT extends OnShards {
    private static final String ALTER = "ALTER TABLE t ADD note INT DEFAULT 5 AFTER id, DROP legacy;";
    private static final String TABLE = "id INT PRIMARY KEY, legacy INT NOT NULL, n INT";

    CopiedShardsIT() {
        options.remove("--start=earliest");
        options.addAll(List.of("--copy-chunk-rows=2", "--copy-threads=1"));
    }

    private void fill(int shards, String definitions) {
        create(shards, definitions);
        for (int shard = 1; shard <= shards; shard++) {
            for (int row = 1; row <= 5; row++) {
                on(shard, "INSERT INTO t VALUES (%1$d, 7, -%1$d)".formatted(10 * shard + row));
            }
        }
    }

    private Baton.Result verify(String channels) {
        List<String> command = command(channels);
        command.set(0, "verify");
        return Baton.run(command);
    }

    private void reset(String channel) {
        Baton.run("reset", "--relay-dir=" + relayDir, "--target=" + target.url(), "--channel=" + channel, "--yes")
                .assertSuccess();
    }

    @ParameterizedTest
    @CsvSource({"true, --writer=rows", "false, --writer=sql"})
    void aCopyThatIsKilledGoesOnIntoATableThatAnotherShardHasAltered(boolean origin, String writer) {
        options.add(writer);
        if (origin) {
            options.add(ORIGIN);
        }
        fill(2, TABLE);
        catchUp("c1").assertSuccess();
        try (Session blocker = target.session()) {
            blocker.run("BEGIN; INSERT INTO shop.t VALUES (23, 0, 0" + (origin ? ", 'c2:shard_2')" : ")"));
            try (BatonProcess baton = BatonProcess.start(command("c2"))) {
                target.awaitValue("SELECT MAX(id) FROM shop.t", "22");
                baton.kill();
            }
        }
        assertThat(verify("c1 c2")
                        .assertStopped("Channel c2 has not finished its copy")
                        .out())
                .doesNotContain("missing");
        on(1, ALTER + "UPDATE t SET note = id");
        on(2, "UPDATE t SET n = 2 * n");

        catchUp("c1").assertSuccess();
        catchUp("c2").assertSuccess();
        on(2, ALTER + "UPDATE t SET note = id WHERE id > 23");
        catchUp("c1 c2").assertSuccess();
        assertMerged(2, "id, note, n");
        verify("c1 c2").assertSuccess();
        Baton.Result alone = verify("c2");
        assertThat(origin ? alone.assertSuccess().out() : alone.out())
                .contains(origin ? "5 rows, equal" : "may also hold rows");
    }

    @Test
    void aShardIsAlteredInTheMiddleOfItsCopy() {
        options.add(ORIGIN);
        fill(2, TABLE);
        target.run("CREATE DATABASE shop; CREATE TABLE shop.t (origin CHAR(20), id INT, legacy INT NOT NULL, n INT,"
                + " PRIMARY KEY (id, origin), CONSTRAINT barrier CHECK (id <> 13))");
        catchUp("all").assertStopped("barrier");
        target.run("ALTER TABLE shop.t DROP CHECK barrier");
        on(1, ALTER + "UPDATE t SET note = id");
        catchUp("all").assertSuccess();
        on(2, "UPDATE t SET n = 1;" + ALTER);
        catchUp("all").assertSuccess();
        assertThat(columns()).isEqualTo("origin,id,note,n");
        verify("all").assertSuccess();
        assertMerged(2, "id, note, n");
    }

    @Test
    void aShardThatJoinsAheadOfTheOthersGoesOnOnceTheyHaveCaughtUp() {
        fill(2, TABLE);
        catchUp("c1").assertSuccess();
        on(2, ALTER);
        catchUp("c2").assertStopped("in the middle of a change");
        on(1, ALTER);
        catchUp("c1").assertSuccess();
        catchUp("c2").assertSuccess();
        assertThat(columns()).isEqualTo("id,note,n");
        on(2, "UPDATE t SET note = 1");
        catchUp("c2").assertSuccess();
        assertMerged(2, "*");
    }

    @Test
    void aShardThatJoinsBehindTheOneThatMadeTheTableGoesOnOnceItHasCaughtUp() {
        fill(2, TABLE);
        on(1, ALTER);
        catchUp("c1").assertSuccess();
        catchUp("c2").assertStopped("in the middle of a change");
        on(2, ALTER);
        catchUp("c2").assertSuccess();
        assertMerged(2, "*");
    }

    @Test
    void aChangeThatNoSnapshotShowsIsMadeAgainOnTheShardThatJoins() {
        String modify = "ALTER TABLE t MODIFY n VARCHAR(9); UPDATE t SET n = 'text'";
        fill(2, TABLE);
        catchUp("c1").assertSuccess();
        on(2, modify);
        catchUp("c2").assertStopped("shop.t");
        on(1, modify);
        on(2, modify);
        catchUp("c1 c2").assertSuccess();
        assertMerged(2, "*");
    }

    @Test
    void theRowsOfAChannelThatWasResetAreNotCopiedTwice() {
        fill(2, "id INT, legacy INT, n INT");
        catchUp("c1 c2").assertSuccess();
        reset("c1");
        catchUp("c1")
                .assertStopped(
                        "delete the rows of c1:shard_1.t from the target's shop.t, and that shard's row from baton.feed");
        target.run("DELETE FROM shop.t WHERE id < 20; DELETE FROM baton.feed WHERE channel = 'c1'");
        catchUp("c1").assertSuccess();
        assertMerged(2, "*");
        reset("c1");
        reset("c2");
        catchUp("c2").assertStopped("drop or empty shop.t");
        target.run("TRUNCATE shop.t");
        catchUp("c1 c2").assertSuccess();
        assertMerged(2, "*");
    }
}
