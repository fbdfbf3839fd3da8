package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.text.Printable;
import java.util.List;

/** The cause of a stop that can end by itself: a shard's rows need a change that other shards have yet to make. */
final class Blocked extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Feed feed;

    private Blocked(Feed feed) {
        super(null, null, false, false);
        this.feed = feed;
    }

    static StopException stop(SharedTable table) {
        Change change = table.history().aheadOf(table.feed()).get(0);
        List<Feed> awaited = table.awaited();
        return new StopException(
                        "Rows of " + table.feed().shard() + " wait for a change to " + table.name() + " that "
                                + (awaited.isEmpty()
                                        ? "has yet to run"
                                        : "has yet to come from " + SharedTable.show(awaited))
                                + ": "
                                + Printable.of(change.origin().text()) + ".",
                        "Make that change on every shard, and run their channels. No row is lost meanwhile.")
                .causedBy(new Blocked(table.feed()));
    }

    Feed feed() {
        return feed;
    }
}
