package dev.baton.filters;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table that gh-ost or pt-online-schema-change keeps beside the one that it alters: the copy that will replace it,
 * such as {@code _orders_gho}, or the old table after the swap.
 */
public record WorkTable(String prefix, TableName original, String suffix) {
    private static final Pattern NAME = Pattern.compile("(?s)_+.+?(_gho|_new|_old|(?:_\\d{14})?_del)");

    /**
     * What the name can stand for, if anything. pt-online-schema-change adds underscores until the name is free, so
     * {@code __a_new} is a copy of {@code a} or of {@code _a}.
     */
    public static List<WorkTable> readingsOf(TableName table) {
        String name = table.table();
        Matcher matcher = name.startsWith("_") ? NAME.matcher(name) : null;
        if (matcher == null || !matcher.matches()) {
            return List.of();
        }
        List<WorkTable> readings = new ArrayList<>();
        for (int start = 1; start < matcher.start(1) && name.charAt(start - 1) == '_'; start++) {
            TableName original = new TableName(table.database(), name.substring(start, matcher.start(1)));
            readings.add(0, new WorkTable(name.substring(0, start), original, matcher.group(1)));
        }
        return readings;
    }

    public static boolean isOne(TableName table) {
        return !readingsOf(table).isEmpty();
    }

    /** Whether it is gh-ost's copy. The other names are also ones that people choose. */
    public boolean isGhost() {
        return suffix.equals("_gho");
    }

    /** Whether it is the altered copy, and not the old table. */
    public boolean isCopy() {
        return isGhost() || suffix.equals("_new");
    }

    /** The same work table of another original. */
    TableName beside(TableName other) {
        return new TableName(other.database(), prefix + other.table() + suffix);
    }
}
