package dev.baton.applier.engine.pace;

import dev.baton.applier.support.Clock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Carries controls to a running applier, and what it is doing back. Thread-safe. */
@SuppressWarnings("ReferenceEquality") // Controls stay one object for as long as they are equal.
public final class ApplierControl {
    private final Clock clock;
    private volatile ApplyControls applyControls = ApplyControls.NONE;
    private volatile Activity activity = Activity.APPLYING;
    private volatile boolean outdated;
    private volatile @Nullable SQLException retryCause;
    private volatile long clockDifferenceMicros;
    private volatile long completeMicros;

    public ApplierControl(Clock clock) {
        this.clock = clock;
    }

    public Clock clock() {
        return clock;
    }

    /** They hold from the next transaction on. */
    public synchronized void give(ApplyControls next) {
        if (next != applyControls && !next.equals(applyControls)) {
            // The one constant lets the applier see by identity that there is nothing to look at.
            applyControls = next.equals(ApplyControls.NONE) ? ApplyControls.NONE : next;
            outdated = activity.isWait();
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

    public ApplyControls applyControls() {
        return applyControls;
    }

    /** Why it last had to try the target again. */
    public @Nullable SQLException retryCause() {
        return retryCause;
    }

    void setRetryCause(SQLException cause) {
        retryCause = cause;
    }

    public Activity activity() {
        return activity;
    }

    /** Whether the activity is a wait under earlier controls, which the applier is about to think over. */
    public boolean isOutdated() {
        return outdated;
    }

    synchronized void report(ApplyControls obeyed, Activity now) {
        activity = now;
        outdated = obeyed != applyControls && now.isWait();
    }

    long sourceMicros() {
        return TimeUnit.MILLISECONDS.toMicros(clock.now().toEpochMilli()) - clockDifferenceMicros;
    }

    long completeMicros() {
        return completeMicros;
    }

    synchronized void awaitChange(ApplyControls seen, long nanos) throws InterruptedException {
        long start = clock.nanos();
        for (long left = nanos; seen == applyControls && left > 0; left = nanos - (clock.nanos() - start)) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
