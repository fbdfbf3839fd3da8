package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Temporal;
import dev.baton.applier.binlog.value.Temporals;
import java.time.LocalDateTime;
import java.time.YearMonth;

/** Converts a TIME, DATETIME or TIMESTAMP to another layout or number of fractional digits, rounding half up. */
record Fractions(WireType from, WireType to) implements ValueConverter {
    private static final int SECOND = 1_000_000;
    private static final int[] STEP = {SECOND, 100_000, 10_000, 1_000, 100, 10, 1};
    private static final int LAST_TIME_SECONDS = 839 * 3600 - 1;
    private static final LocalDateTime LAST_DATETIME = LocalDateTime.of(9999, 12, 31, 23, 59, 59);
    private static final LocalDateTime LAST_TIMESTAMP = LocalDateTime.of(2038, 1, 19, 3, 14, 7);

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        Temporal value = Temporals.read(from, source, start);
        int step = STEP[to.size()];
        int micros = (value.micros() + step / 2) / step * step;
        Temporals.write(to, micros < SECOND ? value.withMicros(micros) : nextSecond(value, step), out);
        return micros == value.micros();
    }

    /** Rounds down where there is no next second: at the end of the type's range, or on a date that does not exist. */
    private Temporal nextSecond(Temporal value, int step) {
        if (to.type() == ColumnType.TIME) {
            int seconds = value.hour() * 3600 + value.minute() * 60 + value.second() + 1;
            return seconds > LAST_TIME_SECONDS
                    ? value.withMicros(SECOND - step)
                    : new Temporal(value.negative(), 0, 0, 0, seconds / 3600, seconds / 60 % 60, seconds % 60, 0);
        }
        if (value.month() > 0 && YearMonth.of(value.year(), value.month()).isValidDay(value.day())) {
            LocalDateTime time = Temporals.toDateTime(value);
            if (time.isBefore(to.type() == ColumnType.TIMESTAMP ? LAST_TIMESTAMP : LAST_DATETIME)) {
                return Temporals.of(time.plusSeconds(1), 0);
            }
        }
        return value.withMicros(SECOND - step);
    }
}
