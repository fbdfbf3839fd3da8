package dev.baton.applier.engine.pace;

import java.util.SplittableRandom;

/**
 * The arithmetic of caps, latency and stalls, on a clock in nanoseconds. Each limit has a time up to which it is spent,
 * and a transaction moves that on by its cost. So neither a late wake-up nor a commit slows the average rate.
 */
final class Throttle {
    /** How much lost time is made up for, at full speed. */
    private static final double MOST_CREDIT = 0.5e9;

    private static final double NANOS_PER_SECOND = 1e9;

    private final SplittableRandom random = new SplittableRandom();
    private RateLimits pace = RateLimits.FULL;
    private long stallsSince;
    private double rowsSpent;
    private double transactionsSpent;
    private double latencySpent;

    /** Returns whether the limits have changed, which voids all charges. */
    boolean follow(RateLimits next, long now) {
        RateLimits last = pace;
        pace = next;
        stallsSince = next.stall().equals(last.stall()) ? stallsSince : now;
        if (next.rowsPerSecond() == last.rowsPerSecond()
                && next.transactionsPerSecond() == last.transactionsPerSecond()
                && next.latency().equals(last.latency())) {
            return false;
        }
        rowsSpent = now;
        transactionsSpent = now;
        latencySpent = now;
        return true;
    }

    /** Time in which there was nothing to do earns no credit. */
    void rest(double now) {
        rowsSpent = Math.max(rowsSpent, now);
        transactionsSpent = Math.max(transactionsSpent, now);
        latencySpent = Math.max(latencySpent, now);
    }

    /** Charges one transaction, and returns when it may start. Its rows and its latency are paid for beforehand. */
    long charge(long rows, long now) {
        double oldest = now - MOST_CREDIT;
        double turn = Math.max(transactionsSpent, oldest);
        transactionsSpent = turn + cost(1, pace.transactionsPerSecond());
        rowsSpent = Math.max(rowsSpent, oldest) + cost(rows, pace.rowsPerSecond());
        latencySpent = Math.max(latencySpent, oldest) + latency();
        return (long) Math.max(turn, Math.max(rowsSpent, latencySpent));
    }

    /** How much longer the present stall lasts, or 0. */
    long stallLeft(long now) {
        long period = pace.stall().period().toNanos();
        long left = period == 0 ? 0 : period - (now - stallsSince) % period;
        return left <= pace.stall().length().toNanos() ? left : 0;
    }

    private static double cost(long count, double perSecond) {
        return perSecond == 0 ? 0 : count * NANOS_PER_SECOND / perSecond;
    }

    private long latency() {
        return random.nextLong(
                pace.latency().shortest().toNanos(), pace.latency().longest().toNanos() + 1);
    }
}
