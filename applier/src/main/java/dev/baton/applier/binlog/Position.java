package dev.baton.applier.binlog;

import dev.baton.applier.support.Api;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place between two transactions in a source's log.
 *
 * @param gtids all that comes before it
 * @param file the source's file, or empty if unknown
 */
@Api
public record Position(GtidSet gtids, String file, long offset) {
    /** For a log whose own events say where it stands. */
    public static final Position UNKNOWN = new Position(GtidSet.EMPTY, "", 0);

    private static final Pattern NUMBERED_FILE = Pattern.compile("(.*)\\.(\\d{6,18})");

    /** Whether the given place in the source's log is this one or an earlier one. */
    public boolean reaches(String otherFile, long otherOffset) {
        return file.equals(otherFile)
                ? offset >= otherOffset
                : filesUntil(otherFile).orElse(0) < 0;
    }

    /** How many files later the other one is, or nothing if the two are not of one numbered series. */
    public OptionalLong filesUntil(String otherFile) {
        Matcher own = NUMBERED_FILE.matcher(file);
        Matcher other = NUMBERED_FILE.matcher(otherFile);
        return own.matches() && other.matches() && own.group(1).equals(other.group(1))
                ? OptionalLong.of(Long.parseLong(other.group(2)) - Long.parseLong(own.group(2)))
                : OptionalLong.empty();
    }

    // Spelt out, since linking a record's own methods slows every start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position position
                && offset == position.offset
                && file.equals(position.file)
                && gtids.equals(position.gtids);
    }

    @Override
    public int hashCode() {
        return Objects.hash(gtids, file, offset);
    }

    @Override
    public String toString() {
        String place = file.isEmpty() ? "the start" : file + ":" + offset;
        return gtids.isEmpty() ? place : place + " (" + gtids + ")";
    }
}
