package dev.baton.applier.merge;

import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table of the target with all that is on record about it, as one of its shards sees it.
 *
 * @param feeds every shard's, this one's included
 * @param definition null if the target has no such table
 */
record SharedTable(
        ShardRecord feed,
        List<ShardRecord> feeds,
        TableHistory history,
        @Nullable TableDefinition definition) {
    private static final int SHARDS_NAMED = 3;

    TableName name() {
        return feed.target();
    }

    List<ShardRecord> others() {
        return feeds.stream()
                .filter(other -> !other.shard().equals(feed.shard()))
                .toList();
    }

    SharedTable with(ShardRecord next) {
        List<ShardRecord> all = new ArrayList<>(others());
        all.add(next);
        return new SharedTable(next, all, history, definition);
    }

    /** The same table from another shard's side. One that is not on record counts as {@link ShardRecord.State#SEEN}. */
    SharedTable seenBy(Shard shard) {
        return with(ShardRegistry.find(shard, feeds)
                .orElseGet(() -> new ShardRecord(shard, name(), ShardRecord.State.SEEN)));
    }

    /** The shards that have yet to make a change which this one has made. */
    List<ShardRecord> awaited() {
        return history.aheadOf(feed).stream()
                .flatMap(change -> TableHistory.awaitedFor(change, feeds).stream())
                .distinct()
                .toList();
    }

    static String show(List<ShardRecord> feeds) {
        String some = feeds.stream()
                .limit(SHARDS_NAMED)
                .map(feed -> feed.shard().toString())
                .collect(Collectors.joining(", "));
        return Printable.of(some)
                + (feeds.size() > SHARDS_NAMED ? " and " + (feeds.size() - SHARDS_NAMED) + " more" : "");
    }
}
