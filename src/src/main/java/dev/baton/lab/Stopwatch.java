package dev.baton.lab;

import dev.baton.applier.support.Clock;
import java.util.concurrent.locks.LockSupport;

/** The time since a load began. */
final class Stopwatch {
    private final Clock clock;
    private final long start;

    Stopwatch(Clock clock) {
        this.clock = clock;
        start = clock.nanos();
    }

    double seconds() {
        return (clock.nanos() - start) / 1e9;
    }

    /** Waits for that moment, and returns how long ago it is then. */
    double await(double seconds) throws InterruptedException {
        while (!Thread.interrupted()) {
            double late = seconds() - seconds;
            if (late >= 0) {
                return late;
            }
            LockSupport.parkNanos((long) (-late * 1e9));
        }
        throw new InterruptedException();
    }
}
