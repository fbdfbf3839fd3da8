package dev.baton.channel;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** How often a channel reads its controls and writes its status: less often in a process with many channels. */
final class PollInterval {
    private static final long SHORTEST_MILLIS = 250;
    private static final long MILLIS_PER_CHANNEL = 10;

    /** A standby must wait for longer than this before it takes a free lock. */
    private static final long LONGEST_MILLIS = 1000;

    private static final AtomicInteger CHANNELS = new AtomicInteger();

    private PollInterval() {}

    static void onStart() {
        CHANNELS.incrementAndGet();
    }

    static void onEnd() {
        CHANNELS.decrementAndGet();
    }

    static Duration get() {
        return Duration.ofMillis(
                Math.max(SHORTEST_MILLIS, Math.min(LONGEST_MILLIS, MILLIS_PER_CHANNEL * CHANNELS.get())));
    }
}
