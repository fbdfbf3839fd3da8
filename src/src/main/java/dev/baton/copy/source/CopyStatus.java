package dev.baton.copy.source;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How far a copy is. The totals rest on the source's estimates.
 *
 * @param secondsLeft null while there is no rate to tell it by
 * @param activity what it is doing other than copying rows, or empty
 */
public record CopyStatus(
        int tablesDone,
        int tables,
        long rows,
        long estimatedRows,
        long rowsPerSecond,
        @Nullable Long secondsLeft,
        String activity) {

    /** What a finished copy has come to. */
    public String total() {
        return String.format(
                Locale.ROOT, "%d table%s with %,d row%s", tables, tables == 1 ? "" : "s", rows, rows == 1 ? "" : "s");
    }

    public String done() {
        return String.format(
                Locale.ROOT, "%d of %d tables, %,d of about %,d rows", tablesDone, tables, rows, estimatedRows);
    }

    @Override
    public String toString() {
        String left = secondsLeft == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        ", %d:%02d:%02d left",
                        secondsLeft / 3600,
                        secondsLeft / 60 % 60,
                        secondsLeft % 60);
        return String.format(
                Locale.ROOT,
                "%s, %,d rows/s%s",
                done(),
                rowsPerSecond,
                left + (activity.isEmpty() ? "" : ", " + activity));
    }
}
