package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Proxy.Wire;
import dev.baton.it.harness.Session;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** An operator's commands, each with a fault in its middle. */
final class Commands {
    private static final String VAULTS = "SELECT * FROM bank.vaults ORDER BY id";

    private Commands() {}

    /** The target's vaults are damaged, so that the channel stops or so that it does not notice. */
    static String repair(Rig rig) {
        Machine baton = rig.baton();
        boolean stops = rig.random.nextBoolean();
        rig.bank.setOutOfStep("vaults");
        rig.bank.withoutTeller(() -> {
            rig.awaitAll();
            rig.target.runUnlogged("INSERT INTO bank.vaults VALUES (1000, 1);"
                    + (stops
                            ? "DELETE FROM bank.vaults WHERE id % 4 = 1"
                            : "UPDATE bank.vaults SET visits = -1 WHERE id < 200"));
        });
        if (stops) {
            rig.awaitStop("error 1032", () -> {});
            // Without names, it repairs all tables of the transaction.
            rig.bank.setOutOfStep("vaults", "accounts");
        }
        CompletableFuture<Wire> held = baton.toTarget.holdAnswerTo(CopyFault.RECORD, rig.pick(1, 2));
        CompletableFuture<Baton.Result> command =
                Background.call(() -> stops ? baton.command("repair") : baton.command("repair", "bank.vaults"));
        Interruption interruption = Interruption.draw(rig);
        interruption.strike(rig, rig.await("a chunk is repaired", held));
        rig.await("the command returns", command).assertSuccess();
        // After a kill, the command leaves the rest to the next baton.
        rig.await(
                "the repair ends",
                () -> rig.target.value("SELECT COUNT(*) FROM baton.copy_table").equals("0"));
        baton.toTarget.heal();
        rig.awaitProgress();
        rig.bank.setOutOfStep();
        rig.bank.withoutTeller(() -> {
            rig.awaitAll();
            assertThat(rig.target.value(VAULTS)).isEqualTo(rig.source().value(VAULTS));
        });
        return (stops ? "after a stop, " : "by name, ") + interruption;
    }

    /** When it returns, a reader must see what it has waited for. */
    static String await(Rig rig) {
        Machine baton = rig.baton();
        SourceFaults.fallBehind(rig);
        int made = rig.bank.made();
        String goal = rig.hasGtids && rig.random.nextBoolean()
                ? "--gtids=" + rig.source().position().gtids()
                : "--caught-up";
        CompletableFuture<Integer> seen = Background.call(() -> {
            baton.command("wait", goal, "--wait=100").assertSuccess();
            try (Session reader = rig.target.session()) {
                return Bank.transfersOn(reader);
            }
        });
        CompletableFuture<Wire> held = baton.toTarget.holdAnswerTo(NetworkFaults.CHECKPOINT);
        baton.toSource.open();
        Interruption interruption = rig.pick(Interruption.KILL_BATON, Interruption.CUT_ONE, Interruption.CUT_ALL);
        interruption.strike(rig, rig.await("baton writes", held));
        assertThat(rig.await("the command returns", seen)).isGreaterThanOrEqualTo(made);
        return goal.replaceFirst("=.*", "") + ", " + interruption;
    }

    /** A value must outlast another fault. */
    static String set(Rig rig) throws IOException, InterruptedException {
        String variant = rig.hasGtids && rig.random.nextInt(3) == 0 ? setStoppingPoint(rig) : setPace(rig);
        // The other fault may have just cut the connection that stores it. The command then says to repeat it.
        rig.await("the target has the change", () -> {
            Baton.Result result = rig.baton().command("set", "--clear");
            boolean stored = !result.out().contains("is not on the target");
            if (stored) {
                result.assertSuccess();
            }
            return stored;
        });
        return variant;
    }

    private static String setPace(Rig rig) throws IOException, InterruptedException {
        String value = rig.pick("--batching=OFF", "--max-transactions-per-second=200", "--max-rows-per-second=1000");
        rig.baton().command("set", value).assertSuccess();
        Fault other = Fault.strikeAnother(rig);
        rig.awaitProgress();
        rig.await("the value still counts", () -> rig.baton().status().contains("Set_By_Command: " + value));
        return "a pace, " + other;
    }

    private static String setStoppingPoint(Rig rig) {
        Machine baton = rig.baton();
        AtomicInteger made = new AtomicInteger();
        SourceFaults.fallBehind(rig);
        rig.bank.withoutTeller(() -> {
            made.set(rig.bank.made());
            baton.command(
                            "set",
                            "--until-gtids=after:" + rig.source().position().gtids())
                    .assertSuccess();
        });
        rig.awaitTransfers(5);
        CompletableFuture<Wire> held = baton.toTarget.holdAnswerTo(NetworkFaults.CHECKPOINT);
        baton.toSource.open();
        Interruption interruption = Interruption.draw(rig);
        interruption.strike(rig, rig.await("baton writes", held));
        rig.await("it reaches the point", () -> baton.status().contains("Has reached --until-gtids"));
        baton.toTarget.heal();
        assertThat(Bank.transfersOn(rig.target)).isEqualTo(made.get());
        return "a stopping point, " + interruption;
    }

    /** It ends a run, with a backlog that the cutover must wait for. The teller must be at rest. */
    static String cutOver(Rig rig) {
        Machine baton = rig.baton();
        String variant = rig.pick("running", "baton killed", "cutover killed");
        List<String> command = List.of("cutover", "--config=" + baton.config(), "--yes");
        baton.toSource.refuse();
        rig.transfer(20);
        rig.source().run("SET GLOBAL super_read_only = ON");
        try {
            if (variant.equals("baton killed")) {
                baton.kill();
            }
            baton.toSource.open();
            if (variant.equals("cutover killed")) {
                CompletableFuture<Wire> held =
                        baton.toTarget.holdAnswerTo(Pattern.compile("(INSERT|UPDATE)[ A-Z]* baton\\.control"));
                try (BatonProcess first = BatonProcess.start(command)) {
                    Await.until(
                            "it ends the channel",
                            () -> held.isDone() || !first.process().isAlive());
                    assertThat(held).as(first::log).isDone();
                }
                baton.toTarget.heal();
            }
            Baton.run(command).assertSuccess();
            assertThat(Bank.transfersOn(rig.target)).isEqualTo(rig.bank.made());
            rig.assertDumpsEqual();
            if (baton.isStarted()) {
                baton.process().await().assertSuccess();
            }
            Baton.run("run", "--config=" + baton.config()).assertStopped("has been cut over");
        } finally {
            rig.source().run("SET GLOBAL read_only = OFF");
        }
        return variant;
    }
}
