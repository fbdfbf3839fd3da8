package dev.baton.applier.pace;

import dev.baton.applier.binlog.GtidSet;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Holds each transaction back for as long as the orders say. It is for the thread that reads the log. */
public final class Gate {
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
        /** All that has been taken on. */
        GtidSet done();

        /** The rows of the transaction at the gate that pass the filters. */
        long countRows() throws IOException;

        /** Commits all that has been taken on, so that the target holds no locks. */
        void settle();

        /** Now and then makes sure that the target is still as it was left. */
        default void watchTarget() {}
    }

    private final Steering steering;
    private final BooleanSupplier stopping;
    private final Throttle throttle = new Throttle();
    private final long origin = System.nanoTime();
    private Orders followed = Orders.NONE;
    private boolean busy;
    private boolean rested = true;
    private boolean charged;
    private long due;
    private long completeMicros;

    public Gate(Steering steering, BooleanSupplier stopping) {
        this.steering = steering;
        this.stopping = stopping;
    }

    /** Whether the next transaction may start without {@link #admit}. Without orders, that is all that one costs. */
    @SuppressWarnings("ReferenceEquality") // Steering sees to it.
    public boolean isOpen() {
        return busy && followed == Orders.NONE && steering.orders() == Orders.NONE;
    }

    public boolean isPaused() {
        return followed.paused();
    }

    public boolean allowsBatching() {
        return followed.pace().batching();
    }

    /** Returns once the transaction's time has come. */
    public Admission admit(Upcoming next, Reader reader) throws IOException, InterruptedException {
        charged = false;
        while (!stopping.getAsBoolean()) {
            Orders orders = follow();
            Activity hold = hold(orders, next, reader);
            if (hold == null && orders.discards(next)) {
                return pass(Admission.DISCARD);
            }
            Wait wait = hold != null ? new Wait(hold, STOP_CHECK_NANOS) : waitFor(orders.pace(), next, reader);
            if (wait == null) {
                return pass(Admission.APPLY);
            }
            long start = clock();
            reader.settle();
            report(wait.activity);
            if (wait.activity.kind() == Activity.Kind.ENDED) {
                break;
            }
            if (!orders.paused()) {
                reader.watchTarget();
            }
            rested |= wait.activity.kind() != Activity.Kind.THROTTLED;
            steering.awaitChange(orders, Math.min(STOP_CHECK_NANOS, wait.nanos - (clock() - start)));
        }
        return Admission.LEAVE;
    }

    /** For when the log has nothing more just now, and all is committed. Returns false if the stage is done. */
    public boolean idle(Reader reader) {
        Activity hold = hold(follow(), null, reader);
        // It counts from the next call on, by when the log has been looked at again.
        completeMicros = steering.completeMicros();
        rested = true;
        report(hold == null ? Activity.IDLE : hold);
        return hold == null || hold.kind() != Activity.Kind.ENDED;
    }

    /** For after a passing error. A pause takes hold here too, since the target may be down for long. */
    public void beforeRetry() throws InterruptedException {
        while (follow().paused() && !stopping.getAsBoolean()) {
            report(new Activity(Activity.Kind.PAUSED, null));
            steering.awaitChange(followed, STOP_CHECK_NANOS);
        }
        report(new Activity(Activity.Kind.RETRYING, null));
    }

    private record Wait(Activity activity, long nanos) {
        Wait(Activity.Kind kind, long nanos) {
            this(new Activity(kind, null), nanos);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Steering keeps the object for as long as the orders are equal.
    private Orders follow() {
        Orders orders = steering.orders();
        if (orders != followed && throttle.follow(orders.pace(), clock())) {
            charged = false;
        }
        followed = orders;
        return orders;
    }

    private @Nullable Activity hold(Orders orders, @Nullable Upcoming next, Reader reader) {
        for (Until end : orders.ends()) {
            if (end.isReached(reader::done, next, completeMicros)) {
                return new Activity(Activity.Kind.ENDED, end);
            }
        }
        if (orders.paused()) {
            return new Activity(Activity.Kind.PAUSED, null);
        }
        for (Until hold : orders.holds()) {
            if (hold.isReached(reader::done, next, completeMicros)) {
                return new Activity(Activity.Kind.HELD, hold);
            }
        }
        return null;
    }

    private @Nullable Wait waitFor(Pace pace, Upcoming next, Reader reader) throws IOException {
        long early = next.commitMicros() + TimeUnit.MICROSECONDS.convert(pace.sourceDelay()) - steering.sourceMicros();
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
        steering.report(followed, activity);
    }

    private long clock() {
        return System.nanoTime() - origin;
    }
}
