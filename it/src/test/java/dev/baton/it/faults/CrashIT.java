package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashIT extends OnSharedServers {
    private static final int KILLS = Integer.getInteger("baton.kills", 3);
    private static final long SEED = Long.getLong("baton.seed", 1);
    private static final int LONGEST_LIFE_MILLIS = 600;

    private final Random random = new Random(SEED);

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql", "--preserve-gtids"})
    @SuppressWarnings("try")
    void eachTransactionArrivesOnceThoughBatonIsKilled(String option) throws InterruptedException {
        Bank.create(source);
        link.catchUp(option).assertSuccess();
        try (Bank bank = new Bank(source, target, SEED)) {
            for (int kill = 0; kill < KILLS; kill++) {
                try (BatonProcess baton = link.start(option)) {
                    awaitRandomMomentOfWork(baton);
                    assertThat(baton.kill().err()).doesNotContain("stopped:");
                }
            }
        }
        link.assertCatchesUp(option);
    }

    @Test
    @SuppressWarnings("try")
    void batonOutlivesItsConnectionsToTheTarget() throws InterruptedException {
        Bank.create(source);
        link.catchUp().assertSuccess();
        try (Bank bank = new Bank(source, target, SEED)) {
            String lastOfTheTest = target.value("SELECT MAX(id) FROM information_schema.processlist");
            try (BatonProcess baton = link.start()) {
                for (int kill = 0; kill < KILLS; kill++) {
                    awaitRandomMomentOfWork(baton);
                    target.records("SELECT id FROM information_schema.processlist WHERE id > " + lastOfTheTest)
                            .forEach(row -> disconnect(row.get("id")));
                }
                link.await(baton);
            }
        }
        link.assertCatchesUp();
    }

    @Test
    void batonOutlivesACrashOfTheTarget() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (n INT)");
        try (BatonProcess baton = link.start()) {
            link.await(baton);
            source.run("INSERT INTO app.t VALUES (1);".repeat(200));
            target.kill();
            source.run("ALTER TABLE app.t ADD INDEX (n); INSERT INTO app.t VALUES (2)");
            target.restart();
            link.await(baton);
        }
        link.assertEqual();
    }

    private void awaitRandomMomentOfWork(BatonProcess baton) throws InterruptedException {
        String sequence = "SELECT sequence_number FROM baton.checkpoint";
        String before = target.value(sequence);
        Link.showingLogs(
                () -> Await.until("baton commits", () -> !target.value(sequence).equals(before)), baton);
        Thread.sleep(random.nextInt(LONGEST_LIFE_MILLIS));
    }
}
