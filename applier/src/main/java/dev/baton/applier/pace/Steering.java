package dev.baton.applier.pace;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Carries orders to a running applier, and what it is doing back. Thread-safe. */
public final class Steering {
    private volatile Orders orders = Orders.NONE;
    private volatile Activity activity = Activity.APPLYING;
    private volatile long clockDifferenceMicros;
    private volatile long completeMicros;

    /** They hold from the next transaction on. */
    public synchronized void give(Orders next) {
        if (!next.equals(orders)) {
            // The one constant lets the applier see by identity that there is nothing to look at.
            orders = next.equals(Orders.NONE) ? Orders.NONE : next;
            activity = Activity.APPLYING;
            notifyAll();
        }
    }

    /**
     * @param clockDifference this machine's clock minus the source's
     * @param completeMicros the source has committed nothing before this time that the log lacks
     */
    public void describeSource(Duration clockDifference, long completeMicros) {
        clockDifferenceMicros = TimeUnit.MICROSECONDS.convert(clockDifference);
        this.completeMicros = completeMicros;
    }

    public Orders orders() {
        return orders;
    }

    public Activity activity() {
        return activity;
    }

    /** Says nothing if the orders have changed, so that no one takes it for the answer to the new ones. */
    synchronized void report(Orders obeyed, Activity now) {
        if (obeyed.equals(orders)) {
            activity = now;
        }
    }

    long sourceMicros() {
        return TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()) - clockDifferenceMicros;
    }

    long completeMicros() {
        return completeMicros;
    }

    synchronized void awaitChange(Orders seen, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        for (long left = nanos; seen.equals(orders) && left > 0; left = nanos - (System.nanoTime() - start)) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
