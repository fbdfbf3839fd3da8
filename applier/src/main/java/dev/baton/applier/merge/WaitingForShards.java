package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.support.Printable;
import java.util.List;

/** The cause of a stop that can end by itself: a shard's rows need a change that other shards have yet to make. */
final class WaitingForShards extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient ShardRecord feed;

    private final boolean behind;

    private WaitingForShards(ShardRecord feed, boolean behind) {
        super(null, null, false, false);
        this.feed = feed;
        this.behind = behind;
    }

    static StopException stop(SharedTable table) {
        TableChange change = table.history().aheadOf(table.feed()).get(0);
        List<ShardRecord> awaited = table.awaited();
        return new StopException(
                        "Rows of " + table.feed().shard() + " wait for a change to " + table.name() + " that "
                                + (awaited.isEmpty()
                                        ? "has yet to run"
                                        : "has yet to come from " + SharedTable.show(awaited))
                                + ": "
                                + Printable.of(change.origin().text()) + ".",
                        "Make that change on every shard, and run their channels. No row is lost meanwhile.")
                .causedBy(new WaitingForShards(table.feed(), false));
    }

    /** For a shard that joins late with a column which the target has dropped. Its own log may yet drop it too. */
    static StopException untilDropped(SharedTable table, String column) {
        return new StopException(
                        dropped(table, column),
                        "Drop it on that source too and apply the log that says so, or accept the loss with"
                                + " --allow-loss=" + ColumnPatterns.typed(table.name(), column) + ".")
                .causedBy(new WaitingForShards(table.feed(), true));
    }

    static String dropped(SharedTable table, String column) {
        return Printable.of("Column " + column + " of " + table.feed().shard()) + " was dropped from " + table.name()
                + " before that shard was known, so its values would be lost.";
    }

    /** Whether it is the shard itself that has a change to make. */
    boolean isBehind() {
        return behind;
    }

    ShardRecord feed() {
        return feed;
    }
}
