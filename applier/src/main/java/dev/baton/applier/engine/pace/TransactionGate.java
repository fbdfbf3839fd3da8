package dev.baton.applier.engine.pace;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.TransactionStart;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Holds each transaction back for as long as the controls say. It is for the thread that reads the log. */
public final class TransactionGate {
    private static final long STOP_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** What becomes of a transaction. */
    public enum Admission {
        APPLY,
        DISCARD,
        /** The stage is done, or has been told to stop. */
        LEAVE
    }

    /** The reader that stands at the gate. */
    public interface Reader {
        /** All that has been accepted. */
        GtidSet done();

        /** The rows of the transaction at the gate that pass the filters. */
        long countRows() throws IOException;

        /** Commits all that has been accepted, so that the target holds no locks. */
        void settle();

        /** Now and then makes sure that the target is still as it was left. */
        default void watchTarget() {}
    }

    private final ApplierControl applierControl;
    private final BooleanSupplier stopping;
    private final Throttle throttle = new Throttle();
    private final long origin;
    private ApplyControls followed = ApplyControls.NONE;
    private boolean busy;
    private boolean rested = true;
    private boolean charged;
    private long due;
    private long completeMicros;

    public TransactionGate(ApplierControl applierControl, BooleanSupplier stopping) {
        this.applierControl = applierControl;
        this.stopping = stopping;
        origin = applierControl.clock().nanos();
    }

    /** Whether the next transaction may start without {@link #admit}. Without controls, that is all that one costs. */
    @SuppressWarnings("ReferenceEquality") // See ApplierControl.
    public boolean isOpen() {
        return busy && followed == ApplyControls.NONE && applierControl.applyControls() == ApplyControls.NONE;
    }

    public boolean isPaused() {
        return followed.paused();
    }

    public boolean allowsBatching() {
        return followed.pace().batching();
    }

    /** Returns once the transaction's time has come. */
    public Admission admit(TransactionStart next, Reader reader) throws IOException, InterruptedException {
        charged = false;
        while (!stopping.getAsBoolean()) {
            ApplyControls applyControls = follow();
            Activity hold = hold(applyControls, next, reader);
            if (hold == null && applyControls.discards(next)) {
                return pass(Admission.DISCARD);
            }
            Wait wait = hold != null ? new Wait(hold, STOP_CHECK_NANOS) : waitFor(applyControls.pace(), next, reader);
            if (wait == null) {
                return pass(Admission.APPLY);
            }
            long start = clock();
            reader.settle();
            report(wait.activity);
            if (wait.activity.kind() == Activity.Kind.ENDED) {
                break;
            }
            if (!applyControls.paused()) {
                reader.watchTarget();
            }
            rested |= wait.activity.kind() != Activity.Kind.THROTTLED;
            applierControl.awaitChange(applyControls, Math.min(STOP_CHECK_NANOS, wait.nanos - (clock() - start)));
        }
        return Admission.LEAVE;
    }

    /** For when the log has nothing more just now, and all is committed. Returns false if the stage is done. */
    public boolean idle(Reader reader) {
        Activity hold = hold(follow(), null, reader);
        // It counts from the next call on, by when the log has been looked at again.
        completeMicros = applierControl.completeMicros();
        rested = true;
        report(hold == null ? Activity.IDLE : hold);
        return hold == null || hold.kind() != Activity.Kind.ENDED;
    }

    /** For after a transient error. A pause takes hold here too, since the target may be down for long. */
    public void beforeRetry(SQLException cause) throws InterruptedException {
        applierControl.setRetryCause(cause);
        while (follow().paused() && !stopping.getAsBoolean()) {
            report(new Activity(Activity.Kind.PAUSED, null));
            applierControl.awaitChange(followed, STOP_CHECK_NANOS);
        }
        report(new Activity(Activity.Kind.RETRYING, null));
    }

    private record Wait(Activity activity, long nanos) {
        Wait(Activity.Kind kind, long nanos) {
            this(new Activity(kind, null), nanos);
        }
    }

    @SuppressWarnings("ReferenceEquality") // See ApplierControl.
    private ApplyControls follow() {
        ApplyControls applyControls = applierControl.applyControls();
        if (applyControls != followed && throttle.follow(applyControls.pace(), clock())) {
            charged = false;
        }
        followed = applyControls;
        return applyControls;
    }

    private @Nullable Activity hold(ApplyControls applyControls, @Nullable TransactionStart next, Reader reader) {
        for (Until end : applyControls.ends()) {
            if (end.isReached(reader::done, next, completeMicros)) {
                return new Activity(Activity.Kind.ENDED, end);
            }
        }
        if (applyControls.paused()) {
            return new Activity(Activity.Kind.PAUSED, null);
        }
        for (Until hold : applyControls.holds()) {
            if (hold.isReached(reader::done, next, completeMicros)) {
                return new Activity(Activity.Kind.HELD, hold);
            }
        }
        return null;
    }

    private @Nullable Wait waitFor(RateLimits pace, TransactionStart next, Reader reader) throws IOException {
        long early =
                next.commitMicros() + TimeUnit.MICROSECONDS.convert(pace.sourceDelay()) - applierControl.sourceMicros();
        if (early > 0 && !pace.sourceDelay().isZero()) {
            return new Wait(Activity.Kind.DELAYED, TimeUnit.MICROSECONDS.toNanos(early));
        }
        long now = clock();
        long stall = throttle.stallLeft(now);
        if (stall > 0) {
            return new Wait(Activity.Kind.STALLED, stall);
        }
        if (rested) {
            throttle.rest((double) now);
            rested = false;
        }
        if (!charged) {
            due = throttle.charge(pace.rowsPerSecond() == 0 ? 0 : reader.countRows(), now);
            charged = true;
        }
        return due > now ? new Wait(Activity.Kind.THROTTLED, due - now) : null;
    }

    private Admission pass(Admission admission) {
        if (!busy) {
            report(Activity.APPLYING);
        }
        return admission;
    }

    private void report(Activity activity) {
        busy = activity.kind() == Activity.Kind.APPLYING;
        applierControl.report(followed, activity);
    }

    private long clock() {
        return applierControl.clock().nanos() - origin;
    }
}
