package dev.baton.applier.binlog;

import java.util.UUID;

/** A global transaction identifier. The tag is empty if there is none. */
public record Gtid(UUID uuid, String tag, long number) {
    @Override
    public String toString() {
        return uuid + (tag.isEmpty() ? "" : ":" + tag) + ":" + number;
    }
}
