package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import java.util.ArrayList;
import java.util.List;

/** A second baton on the same channel, with a relay folder of its own. */
final class Rivals {
    private static final String STANDS_BY = "stands by";

    private Rivals() {}

    /** One that is no standby takes the channel at once. A standby that it displaces returns when it has left. */
    static String intrude(Rig rig) {
        List<String> command = new ArrayList<>(List.of(
                "run",
                "--source=" + rig.source().url(),
                "--target=" + rig.target.url(),
                "--relay-dir=" + rig.newFolder(),
                "--replica-net-timeout=" + Rig.NET_TIMEOUT.toSeconds(),
                "--until-caught-up"));
        command.addAll(rig.options());
        Baton.run(command).assertSuccess();
        if (rig.baton().isStandby()) {
            rig.awaitLog(STANDS_BY);
            return "displaces a standby";
        }
        rig.awaitStop("Another baton has taken over");
        rig.baton().start();
        return "displaces a plain one";
    }

    static String takeOverFromDead(Rig rig) {
        Machine standby = standBy(rig);
        rig.baton().kill();
        rig.moveTo(standby);
        return "";
    }

    /** The first is cut off in the middle of its work, closes nothing, and comes back later. */
    static String takeOverFromUnplugged(Rig rig) {
        Machine standby = standBy(rig);
        Machine first = rig.baton();
        boolean inDdl = rig.random.nextBoolean();
        if (inDdl) {
            NetworkFaults.awaitDdl(rig);
        } else {
            rig.await("baton writes", first.toTarget.holdAnswerTo(NetworkFaults.CHECKPOINT));
        }
        first.toTarget.unplug();
        first.toSource.unplug();
        rig.moveTo(standby);
        rig.awaitProgress();
        bringBack(rig, first);
        return inDdl ? "in DDL" : "in a transaction";
    }

    /** A pause or a delay must hold for the successor, whose own command must then lift it. */
    static String takeOverHeld(Rig rig) {
        Machine standby = standBy(rig);
        boolean pauses = rig.random.nextBoolean();
        Machine first = rig.baton();
        first.command(pauses ? "pause" : "set", pauses ? "--stage=sql" : "--source-delay=1h")
                .assertSuccess();
        String held = pauses ? "Running_State: Paused" : "Running_State: Waiting until SOURCE_DELAY";
        rig.await("the first holds still", () -> first.status().contains(held));
        int arrived = Bank.transfersOn(rig.target);

        first.kill();
        rig.moveTo(standby);
        rig.awaitTransfers(3);
        rig.await("the second holds still", () -> standby.status().contains(held));
        assertThat(Bank.transfersOn(rig.target)).isEqualTo(arrived);
        standby.command(pauses ? "resume" : "set", pauses ? "--stage=sql" : "--clear")
                .assertSuccess();
        return pauses ? "paused" : "delayed";
    }

    static void bringBack(Rig rig, Machine first) {
        int logged = first.log().length();
        first.toSource.heal();
        first.toTarget.heal();
        String noticed = first.isStandby() ? STANDS_BY : "Another baton has taken over";
        rig.await("the first finds itself replaced", () -> first.log().indexOf(noticed, logged) >= 0);
        first.kill();
    }

    private static Machine standBy(Rig rig) {
        Machine standby = startStandby(rig);
        rig.awaitProgress();
        return standby;
    }

    static Machine startStandby(Rig rig) {
        Machine standby = rig.newMachine();
        standby.start(true);
        rig.await("the second stands by", () -> standby.log().contains(STANDS_BY));
        return standby;
    }
}
