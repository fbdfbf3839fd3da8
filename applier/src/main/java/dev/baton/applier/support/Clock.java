package dev.baton.applier.support;

import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The time. Classes are given one, so that a test can move it by hand. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public Instant now() {
            return Instant.now();
        }

        @Override
        public void sleep(long nanos) throws InterruptedException {
            TimeUnit.NANOSECONDS.sleep(nanos);
        }
    };

    /** For measuring: it never goes back, and only differences mean anything. */
    long nanos();

    /** The time of day, which may jump. */
    Instant now();

    void sleep(long nanos) throws InterruptedException;
}
