package dev.baton.lab;

import java.util.concurrent.locks.LockSupport;

/** The time since a load began. */
final class Stopwatch {
    private final long start = System.nanoTime();

    double seconds() {
        return (System.nanoTime() - start) / 1e9;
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
