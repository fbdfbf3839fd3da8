package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeleteRowsIT extends OnShards {
    private static final int ROWS = 12_000;

    private Baton.Result reset(String... more) {
        List<String> command = new ArrayList<>(List.of(
                "reset",
                "--target=" + target.url(),
                "--relay-dir=" + relayDir,
                "--channel=c2",
                "--delete-rows",
                ROUTE));
        command.addAll(List.of(more));
        return Baton.run(command.toArray(String[]::new));
    }

    private void fill() {
        on(1, "INSERT INTO t SELECT n FROM " + Numbers.upTo(ROWS));
        on(2, "INSERT INTO t SELECT * FROM shard_1.t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id INT PRIMARY KEY", "id INT"})
    void aTenantLeavesAndCanComeBack(String definition) {
        create(2, definition);
        fill();
        catchUp("c1 c2", ORIGIN).assertSuccess();

        Baton.Result result = reset(ORIGIN, "--yes").assertSuccess();

        assertThat(result.out()).contains("12000 rows of shop.t.", "Deleted 12000 rows.");
        assertThat(target.value("SELECT CONCAT(GROUP_CONCAT(DISTINCT origin), ' ', COUNT(*)) FROM shop.t"))
                .isEqualTo("c1:shard_1 12000");
        assertThat(target.records("SELECT 1 FROM baton.feed WHERE channel = 'c2'"
                        + " UNION SELECT 1 FROM baton.origin WHERE channel = 'c2'"))
                .isEmpty();
        options.remove("--start=earliest");
        catchUp("c1 c2", ORIGIN).assertSuccess();
        assertThat(target.value("SELECT COUNT(*) FROM shop.t WHERE origin = 'c2:shard_2'"))
                .isEqualTo("12000");
    }

    @Test
    void anInterruptedRemovalLeavesNoCheckpointAndCanBeRunAgain() {
        create(2, "id INT PRIMARY KEY");
        fill();
        catchUp("c1 c2", ORIGIN).assertSuccess();
        String count = "SELECT COUNT(*) FROM shop.t WHERE origin = 'c2:shard_2'";
        try (Session blocker = target.session()) {
            blocker.execute("BEGIN");
            blocker.execute("DELETE FROM shop.t WHERE id = 11000 AND origin = 'c2:shard_2'");
            try (BatonProcess first = BatonProcess.start(
                    "reset",
                    "--target=" + target.url(),
                    "--relay-dir=" + relayDir,
                    "--channel=c2",
                    "--delete-rows",
                    ROUTE,
                    ORIGIN,
                    "--yes")) {
                Await.until("a chunk is deleted", () -> Integer.parseInt(target.value(count)) < ROWS);
                first.kill();
            }
            blocker.execute("ROLLBACK");
        }
        assertThat(target.records("SELECT 1 FROM baton.checkpoint WHERE channel = 'c2'"))
                .isEmpty();

        reset(ORIGIN, "--yes").assertSuccess();

        assertThat(target.value(count)).isEqualTo("0");
        assertThat(target.value("SELECT COUNT(*) FROM shop.t")).isEqualTo("12000");
    }

    @Test
    void refusesWhereNothingTellsTheRowsApart() {
        create(2, "id INT PRIMARY KEY");
        on(1, "INSERT INTO t VALUES (1)");
        on(2, "INSERT INTO t VALUES (2)");
        catchUp("c1 c2").assertSuccess();

        reset("--yes").assertStopped("shop.t also holds the rows of other channels");

        assertThat(ids()).isEqualTo("1,2");
        assertThat(target.records("SELECT 1 FROM baton.checkpoint WHERE channel = 'c2'"))
                .hasSize(1);
    }
}
