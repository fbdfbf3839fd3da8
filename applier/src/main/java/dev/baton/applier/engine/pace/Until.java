package dev.baton.applier.engine.pace;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.error.StopException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A point beyond which nothing is applied. Each prints as the option that asks for it. */
public sealed interface Until {
    /**
     * @param done all that has been taken on
     * @param next the transaction that would follow, or null if the log holds none
     * @param completeMicros the source has committed nothing before this time that the log lacks
     */
    boolean isReached(Supplier<GtidSet> done, @Nullable TransactionStart next, long completeMicros);

    /** Whether these transactions include one that was to stay out. */
    default boolean isPassed(GtidSet done) {
        return false;
    }

    /** As in {@code Until_Condition}. */
    String condition();

    /** As SQL_BEFORE_GTIDS: the first transaction of the set stays out. */
    record BeforeGtids(GtidSet gtids) implements Until {
        @Override
        public boolean isReached(Supplier<GtidSet> done, @Nullable TransactionStart next, long completeMicros) {
            return isPassed(done.get()) || (next != null && gtids.contains(requireGtid(next)));
        }

        @Override
        public boolean isPassed(GtidSet done) {
            return done.overlaps(gtids);
        }

        @Override
        public String condition() {
            return "SQL_BEFORE_GTIDS";
        }

        @Override
        public String toString() {
            return "--until-gtids=before:" + gtids;
        }
    }

    /** As SQL_AFTER_GTIDS: the whole set goes in. */
    record AfterGtids(GtidSet gtids) implements Until {
        @Override
        public boolean isReached(Supplier<GtidSet> done, @Nullable TransactionStart next, long completeMicros) {
            boolean reached = done.get().containsAll(gtids);
            if (!reached && next != null) {
                requireGtid(next);
            }
            return reached;
        }

        @Override
        public String condition() {
            return "SQL_AFTER_GTIDS";
        }

        @Override
        public String toString() {
            return "--until-gtids=after:" + gtids;
        }
    }

    /** The first transaction that the source committed at or after this time stays out. */
    record Time(Instant time) implements Until {
        @Override
        public boolean isReached(Supplier<GtidSet> done, @Nullable TransactionStart next, long completeMicros) {
            long micros = next == null ? completeMicros : next.commitMicros();
            return !Instant.EPOCH.plus(micros, ChronoUnit.MICROS).isBefore(time);
        }

        @Override
        public String condition() {
            return "Time";
        }

        @Override
        public String toString() {
            return "--until-time=" + time;
        }
    }

    private static Gtid requireGtid(TransactionStart next) {
        if (next.gtid() == null) {
            throw new StopException(
                    "The transaction at " + next.position()
                            + " has no GTID, so --until-gtids cannot tell where to stop.",
                    "Use --until-time instead.");
        }
        return next.gtid();
    }
}
