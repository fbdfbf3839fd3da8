package dev.baton.it.chaos;

import static java.util.Objects.requireNonNull;

import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Proxy.Wire;
import dev.baton.it.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Faults during the first copy. Each strikes while a chunk is under way, so that the copy cannot end before it. */
enum CopyFault implements Fault.Strike {
    KILL_BATON,
    KILL_SOURCE,
    KILL_TARGET,
    CUT_SOURCE,
    HANG_SOURCE,
    CUT_TARGET,
    HANG_TARGET,
    RELAY_FOLDER_DELETED,
    READ_ONLY_TARGET,
    STANDBY_AFTER_HANG,
    TARGET_RESTORED;

    /** A chunk's last statement before its commit, and that commit. */
    static final Pattern RECORD = Pattern.compile("INSERT INTO baton\\.copy_chunk");

    private static final Pattern LOCK_ON_SOURCE = Pattern.compile("LOCK TABLES|ROLLBACK TO start; SELECT");

    @Override
    public String on(Rig rig) throws IOException {
        if (this == TARGET_RESTORED) {
            return restore(rig);
        }
        Machine standby = this == STANDBY_AFTER_HANG ? Rivals.startStandby(rig) : null;
        try {
            return strike(rig, standby);
        } catch (CopyEnded e) {
            if (standby != null) {
                // It would take the channel over during a later fault.
                standby.kill();
            }
            throw e;
        }
    }

    private String strike(Rig rig, @Nullable Machine standby) throws IOException {
        Machine baton = rig.baton();
        boolean atSource = this == CUT_SOURCE || this == HANG_SOURCE || rig.random.nextInt(3) == 0;
        boolean atCommit = !atSource && rig.random.nextBoolean();
        Wire wire = awaitChunk(rig, atSource ? baton.toSource : baton.toTarget, atSource ? LOCK_ON_SOURCE : RECORD);
        if (atCommit) {
            baton.toTarget.heal();
            wire = awaitChunk(rig, baton.toTarget, NetworkFaults.COMMIT);
        }
        switch (this) {
            case KILL_BATON -> {
                baton.kill();
                baton.start();
            }
            case KILL_SOURCE, KILL_TARGET -> {
                Server server = this == KILL_SOURCE ? rig.source() : rig.target;
                server.kill();
                server.restart();
            }
            case CUT_SOURCE -> wire.cut();
            case CUT_TARGET -> baton.toTarget.cutAll();
            case HANG_SOURCE, HANG_TARGET -> hang(rig, this == HANG_SOURCE ? baton.toSource : baton.toTarget);
            case RELAY_FOLDER_DELETED -> {
                RelayFaults.deleteAll(baton.folder());
                heal(baton);
                rig.await(
                        "the folder is back", () -> Files.exists(baton.folder().resolve("relay.info")));
            }
            case READ_ONLY_TARGET -> {
                heal(baton);
                TargetFaults.readOnly(rig);
            }
            case TARGET_RESTORED -> throw new IllegalStateException();
            case STANDBY_AFTER_HANG -> {
                baton.toSource.unplug();
                baton.toTarget.unplug();
                rig.moveTo(requireNonNull(standby));
                awaitWork(rig);
                Rivals.bringBack(rig, baton);
            }
        }
        heal(baton);
        return atSource ? "in a read" : atCommit ? "in a commit" : "in a write";
    }

    /** From a backup that has part of the chunks, while the copy goes on or after it has ended. */
    private static String restore(Rig rig) throws IOException {
        Proxy toTarget = rig.baton().toTarget;
        awaitChunk(rig, toTarget, RECORD);
        toTarget.refuse();
        String backup = TargetFaults.dump(rig);
        toTarget.heal();
        boolean late = rig.random.nextBoolean();
        if (late) {
            rig.await("the copy ends", () -> isDone(rig));
        } else {
            awaitWork(rig);
        }
        TargetFaults.load(rig, backup);
        return late ? "after its end" : "while it runs";
    }

    private static Wire awaitChunk(Rig rig, Proxy proxy, Pattern request) {
        CompletableFuture<Wire> held = proxy.holdAnswerTo(request);
        rig.await("a chunk is under way", () -> held.isDone() || isDone(rig));
        if (!held.isDone()) {
            proxy.heal();
            throw new CopyEnded();
        }
        return held.join();
    }

    /** The connections that are open stay silent, with whatever locks they hold, until work goes on without them. */
    private static void hang(Rig rig, Proxy proxy) {
        proxy.unplug();
        proxy.open();
        (proxy.equals(rig.baton().toSource) ? rig.baton().toTarget : rig.baton().toSource).heal();
        awaitWork(rig);
    }

    private static void awaitWork(Rig rig) {
        rig.bank.requestDdl();
        rig.awaitTransfers(2);
        String chunks = "SELECT COUNT(*) FROM baton.copy_chunk";
        String before = rig.target.value(chunks);
        rig.await("the copy goes on", () -> !rig.target.value(chunks).equals(before) || isDone(rig));
    }

    private static void heal(Machine baton) {
        baton.toSource.heal();
        baton.toTarget.heal();
    }

    static boolean isDone(Rig rig) {
        return !rig.target
                        .value(
                                "SELECT 1 FROM information_schema.tables WHERE table_schema = 'baton' AND table_name = 'copy'")
                        .isEmpty()
                && rig.target.value("SELECT first_done FROM baton.copy").equals("1");
    }

    /** The copy was over before a fault could strike it. */
    static final class CopyEnded extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
