package dev.baton.it.chaos;

import dev.baton.it.harness.Proxy.Wire;
import java.time.Duration;

/** What breaks off work of which one request has just reached the target, with its answer held up. */
enum Interruption {
    KILL_BATON,
    KILL_TARGET,
    CUT_ONE,
    CUT_ALL,
    HANG_ONE,
    KILL_QUERIES;

    /** Restarts take long, so they are drawn less often. */
    static Interruption draw(Rig rig) {
        return rig.pick(
                KILL_BATON, KILL_BATON, KILL_TARGET, CUT_ONE, CUT_ONE, CUT_ALL, CUT_ALL, HANG_ONE, KILL_QUERIES);
    }

    /** After a hang, the caller heals the network once the work is done. */
    void strike(Rig rig, Wire held) {
        Machine baton = rig.baton();
        if (this != HANG_ONE && rig.random.nextBoolean()) {
            baton.toTarget.heal();
        }
        rig.dawdle(Duration.ofMillis(50));
        switch (this) {
            case KILL_BATON -> {
                baton.kill();
                baton.start();
            }
            case KILL_TARGET -> {
                rig.target.kill();
                baton.toTarget.heal();
                rig.target.restart();
            }
            case CUT_ONE -> held.cut();
            case CUT_ALL -> baton.toTarget.cutAll();
            case HANG_ONE -> held.hold();
            case KILL_QUERIES -> Kills.connections(rig, "QUERY");
        }
        if (this != HANG_ONE) {
            baton.toTarget.heal();
        }
    }
}
