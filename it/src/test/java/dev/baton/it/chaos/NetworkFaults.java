package dev.baton.it.chaos;

import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Proxy.Direction;
import dev.baton.it.harness.Proxy.Wire;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What a network does to connections. After a hang, what was held up arrives late, when baton has long gone on. */
final class NetworkFaults {
    static final Pattern COMMIT = Pattern.compile("COMMIT\\z");
    static final Pattern CHECKPOINT = Pattern.compile("UPDATE baton\\.checkpoint");
    private static final int MOST_BYTES = 6000;

    private NetworkFaults() {}

    static String cutSource(Rig rig) {
        strike(rig, rig.baton().toSource, Direction.ANSWERS, Wire::cut);
        return "";
    }

    static String cutTarget(Rig rig) {
        Direction direction = rig.pick(Direction.values());
        strike(rig, rig.baton().toTarget, direction, Wire::cut);
        return direction.name();
    }

    static String hangSource(Rig rig) {
        return hang(rig, rig.baton().toSource, Direction.ANSWERS);
    }

    static String hangTarget(Rig rig) {
        return hang(rig, rig.baton().toTarget, rig.pick(Direction.values()));
    }

    private static String hang(Rig rig, Proxy proxy, Direction direction) {
        strike(rig, proxy, direction, Wire::hold);
        boolean all = rig.random.nextInt(3) == 0;
        if (all) {
            proxy.unplug();
            rig.await("baton gives the connection up", () -> rig.newLog().contains(" again"));
            proxy.open();
        }
        rig.awaitProgress();
        proxy.heal();
        return all ? "all connections" : "one connection";
    }

    private static void strike(Rig rig, Proxy proxy, Direction direction, Consumer<Wire> effect) {
        rig.await("the bytes pass", proxy.afterBytes(direction, 1 + rig.random.nextInt(MOST_BYTES), effect));
    }

    static String loseCommitAnswer(Rig rig) {
        return loseAnswer(rig, rig.await("baton commits", rig.baton().toTarget.holdAnswerTo(COMMIT)));
    }

    static String loseDdlAnswer(Rig rig) {
        return loseAnswer(rig, awaitDdl(rig));
    }

    /** Returns when baton has sent a schema change, whose answer is held up. */
    static Wire awaitDdl(Rig rig) {
        CompletableFuture<Wire> sent = rig.baton().toTarget.holdAnswerTo(Bank.DDL);
        rig.bank.requestDdl();
        return rig.await("baton sends DDL", sent);
    }

    private static String loseAnswer(Rig rig, Wire wire) {
        rig.await("the target answers", wire::holdsAnswer);
        if (rig.random.nextInt(6) != 0) {
            wire.cut();
            return "cut";
        }
        rig.awaitProgress();
        rig.baton().toTarget.heal();
        return "silence";
    }
}
