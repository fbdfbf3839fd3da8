package dev.baton.applier.plan;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowLayout;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * All that is decided about one mapped table before its rows are seen.
 *
 * @param feeds by target column; those that only the target has are missing
 */
public record TablePlan(RowLayout sourceLayout, TargetTable target, Map<Integer, ColumnFeed> feeds) {
    /** Whether a source image is, byte for byte, an image for the target. */
    boolean isIdentity() {
        ColumnSet fed = target.fed();
        return fed.size() == sourceLayout.size()
                && IntStream.range(0, fed.size()).allMatch(rank -> {
                    ColumnFeed feed = feed(fed.get(rank));
                    return feed.source() == rank && feed.copies();
                });
    }

    ColumnFeed feed(int targetColumn) {
        return requireNonNull(feeds.get(targetColumn));
    }
}
