package dev.baton.applier.merge;

import dev.baton.filters.TableName;

/** A table of one channel's source. Its name is in lower case if the target ignores case. */
public record Shard(String channel, TableName table) {
    @Override
    public String toString() {
        return channel + ":" + table;
    }
}
