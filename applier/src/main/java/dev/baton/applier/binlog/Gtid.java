package dev.baton.applier.binlog;

import java.util.UUID;

/** A global transaction identifier. The tag is empty if there is none. */
public record Gtid(UUID uuid, String tag, long number) {
    /** Reads what {@link #toString} writes. */
    public static Gtid parse(String text) {
        String[] parts = text.split(":", -1);
        return new Gtid(
                UUID.fromString(parts[0]), parts.length > 2 ? parts[1] : "", Long.parseLong(parts[parts.length - 1]));
    }

    static boolean isPossible(long number) {
        return number >= 1 && number < Long.MAX_VALUE;
    }

    @Override
    public String toString() {
        return uuid + (tag.isEmpty() ? "" : ":" + tag) + ":" + number;
    }
}
