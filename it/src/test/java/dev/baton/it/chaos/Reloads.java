package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Proxy.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The option file changes under a running baton. */
final class Reloads {
    private enum Change {
        NONE,
        AN_OPTION,
        AN_ERROR,
        AN_OPTION_AND_A_KILL
    }

    private static final List<String> TENANTS = List.of("east", "west");
    private static final String TENANT = """
            [channel.%s]
            source = %s
            replicate-do-table = bank.accounts
            route = bank.accounts->tenants.accounts
            source-column = origin
            copy-chunk-rows = 4
            """;
    private static final String SUMS =
            "SELECT origin, COUNT(*), SUM(balance), SUM(debits) FROM tenants.accounts GROUP BY origin ORDER BY origin";
    private static final String EPOCH = "SELECT epoch FROM baton.checkpoint WHERE channel = 'default'";

    private Reloads() {}

    static String reload(Rig rig) throws IOException {
        Change change = rig.pick(Change.values());
        boolean bySignal = change == Change.AN_OPTION_AND_A_KILL || rig.random.nextBoolean();
        String epoch = rig.target.value(EPOCH);
        if (change == Change.AN_ERROR) {
            rig.baton().configure(List.of("--no-such-option"), "");
        } else if (change != Change.NONE) {
            rig.setOption("--copy-threads", rig.options().contains("--copy-threads=2") ? 3 : 2);
        }
        switch (change) {
            case NONE -> reload(rig, bySignal, 0, "1 channel is unchanged");
            case AN_OPTION -> reload(rig, bySignal, 0, "Channel default: restarted");
            case AN_ERROR -> {
                reload(rig, bySignal, 2, "Nothing was reloaded");
                rig.baton().configure(rig.options(), "");
            }
            case AN_OPTION_AND_A_KILL -> {
                rig.baton().process().hangUp();
                rig.dawdle(Duration.ofMillis(600));
                rig.baton().kill();
                rig.baton().start();
            }
        }
        if (change == Change.NONE || change == Change.AN_ERROR) {
            rig.awaitProgress();
            assertThat(rig.target.value(EPOCH))
                    .as("the epoch of the unchanged channel")
                    .isEqualTo(epoch);
        }
        return change + (bySignal ? ", SIGHUP" : "");
    }

    private static void reload(Rig rig, boolean bySignal, int exitStatus, String outcome) throws IOException {
        if (bySignal) {
            rig.baton().process().hangUp();
            rig.awaitLog(outcome);
        } else {
            Baton.Result result = rig.baton().command("reload");
            assertThat(result.toString())
                    .startsWith("exit status " + exitStatus)
                    .contains(outcome);
        }
    }

    /** Two more channels copy the accounts into one table and follow them. Then they end, and their rows are deleted. */
    static String addAndRemoveTenants(Rig rig) throws IOException {
        Machine baton = rig.baton();
        baton.configure(
                rig.options(),
                TENANTS.stream()
                        .map(name -> TENANT.formatted(name, baton.toSource.url()))
                        .collect(Collectors.joining()));
        CompletableFuture<Wire> held = baton.toTarget.holdAnswerTo(CopyFault.RECORD);
        baton.process().hangUp();
        Interruption interruption = Interruption.draw(rig);
        interruption.strike(rig, rig.await("a tenant's copy is under way", held));
        String copied = "SELECT COUNT(*) FROM baton.copy WHERE first_done AND channel <> 'default'";
        rig.await("both are copied", () -> rig.target.value(copied).equals("2"));
        baton.toTarget.heal();
        rig.bank.alsoAudit(session -> assertThat(session.rows(SUMS))
                .as("each tenant's accounts")
                .hasSize(2)
                .allMatch(sums -> sums.get(2).equals("0")));
        rig.awaitProgress();
        rig.bank.withoutTeller(() -> {
            String sums = rig.source().value("SELECT COUNT(*), SUM(balance), SUM(debits) FROM bank.accounts");
            String both = "east:bank, " + sums + "; west:bank, " + sums;
            rig.await("both equal the source", () -> rig.target.value(SUMS).equals(both));
        });
        rig.bank.endFurtherAudit();

        baton.configure(rig.options(), "");
        reload(rig, rig.random.nextBoolean(), 0, "Channel west: ended");
        String west = rig.target.value(SUMS).replaceFirst(".*; ", "");
        deleteRows(rig, "east");
        assertThat(rig.target.value(SUMS)).isEqualTo(west);
        deleteRows(rig, "west");
        assertThat(rig.target.value(SUMS)).isEmpty();
        rig.target.run("DROP DATABASE tenants");
        return interruption.name();
    }

    private static void deleteRows(Rig rig, String tenant) {
        rig.baton()
                .command(
                        "reset",
                        "--channel=" + tenant,
                        "--target=" + rig.target.url(),
                        "--route=bank.accounts->tenants.accounts",
                        "--source-column=origin",
                        "--delete-rows",
                        "--yes")
                .assertSuccess();
    }
}
