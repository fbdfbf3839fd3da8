package dev.baton.applier.write;

import java.time.Duration;

/**
 * Finds how many writers help. While the log has to wait for them, it tries twice or half as many from time to time,
 * and keeps the larger number only if that is clearly faster.
 */
final class WriterCount {
    static final int LEAST = 2;
    static final int MOST = 16;

    /** In bytes a second. A writer that is slower than this mostly waits, so others are tried at once. */
    static final double SLOW = 1 << 20;

    private static final double WORTHWHILE_GAIN = 1.25;
    private static final long SHORTEST_SAMPLE = Duration.ofMillis(500).toNanos();
    private static final long FIRST_PAUSE = Duration.ofSeconds(5).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMinutes(2).toNanos();
    private static final long UNNEEDED_AFTER = Duration.ofSeconds(10).toNanos();

    private int count = LEAST;
    private boolean triesMore = true;

    /** During a trial, the count before it and the speed with that; else 0. */
    private int countBefore;

    private double speedBefore;

    private boolean busy;
    private long lastBusyNanos;
    private long pauseStartNanos;
    private long pause = FIRST_PAUSE;

    private long sampleWeight;
    private long sampleNanos;
    private int sampleSize;

    int get() {
        return count;
    }

    /** Says that no more than so many can be had. */
    void limit(int most) {
        if (Math.max(LEAST, most) < count) {
            set(Math.max(LEAST, most));
        }
    }

    /** Goes back to the least once the log has not waited for a while. */
    void expire(long now) {
        if (busy && now - lastBusyNanos > UNNEEDED_AFTER) {
            busy = false;
            countBefore = 0;
            triesMore = true;
            pause = FIRST_PAUSE;
            set(LEAST);
        }
    }

    /**
     * Takes note of one writer's batch, during which the log had to wait.
     *
     * @param nanos from its start to its commit
     */
    void sample(long weight, long nanos, long now) {
        pauseStartNanos = busy ? pauseStartNanos : now;
        busy = true;
        lastBusyNanos = now;
        sampleWeight += weight;
        sampleNanos += nanos;
        if (++sampleSize >= count && sampleNanos >= count * SHORTEST_SAMPLE) {
            decide(1e9 * sampleWeight / sampleNanos, now);
        }
    }

    private void decide(double speedOfEach, long now) {
        double speed = count * speedOfEach;
        if (countBefore == 0) {
            boolean due = now - pauseStartNanos >= (speedOfEach < SLOW ? pause - FIRST_PAUSE : pause);
            triesMore = count == LEAST || (triesMore && count < MOST);
            startTrial(due, speed);
        } else if (triesMore ? speed >= WORTHWHILE_GAIN * speedBefore : WORTHWHILE_GAIN * speed > speedBefore) {
            pauseStartNanos = now;
            pause = 2 * FIRST_PAUSE;
            startTrial(triesMore ? count < MOST : count > LEAST, speed);
        } else {
            set(Math.min(countBefore, triesMore ? count : MOST));
            countBefore = 0;
            triesMore = !triesMore;
            pauseStartNanos = now;
            pause = Math.min(LONGEST_PAUSE, 2 * pause);
        }
    }

    private void startTrial(boolean due, double speed) {
        countBefore = due ? count : 0;
        speedBefore = speed;
        int next = triesMore ? Math.min(MOST, 2 * count) : Math.max(LEAST, count / 2);
        set(due ? next : count);
    }

    private void set(int writers) {
        count = writers;
        sampleWeight = 0;
        sampleNanos = 0;
        sampleSize = 0;
    }
}
