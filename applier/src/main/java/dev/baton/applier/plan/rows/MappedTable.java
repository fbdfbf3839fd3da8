package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.filters.TableName;
import dev.baton.filters.Verdict;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A table map with its verdict. It is planned only when rows need it, as a native replica opens tables then. */
public final class MappedTable {
    private Event event;
    private final TableName source;
    private final TableName target;
    private final Verdict verdict;
    private @Nullable RowConverter converter;
    private @Nullable RowLayout layout;

    /** Plans a table that has passed the filters. */
    @FunctionalInterface
    public interface Planning {
        TablePlan plan(TableMap source, int sourceVersion, TableName target) throws SQLException;

        /** False while the target's table is not yet the one that the rows are for, so that no plan would hold. */
        default boolean isReady(MappedTable table) {
            return true;
        }

        /** To be called when the target's definitions may have changed. */
        default void forget() {}
    }

    MappedTable(Event event, TableFilter filter) {
        this.event = event;
        source = TableMap.parseName(event);
        target = filter.destinationOf(source);
        verdict = filter.decide(source);
    }

    boolean isDescribedBy(Event other) {
        return Arrays.equals(
                event.bytes(),
                TableMap.CONTENT_OFFSET,
                event.bodyEnd(),
                other.bytes(),
                TableMap.CONTENT_OFFSET,
                other.bodyEnd());
    }

    /** The latest table map with this content. */
    public Event event() {
        return event;
    }

    void seenIn(Event tableMap) {
        event = tableMap;
    }

    /** Null until the table has been planned. */
    public @Nullable RowConverter converter() {
        return converter;
    }

    public TableName source() {
        return source;
    }

    public TableName target() {
        return target;
    }

    public Verdict verdict() {
        return verdict;
    }

    /** The rows of an event that has just been converted, or passed over. */
    public int countRows(RowsEvent rows) {
        if (converter != null) {
            return converter.rowsRead();
        }
        try {
            layout = layout == null ? TableMap.parse(event).layout() : layout;
            return rows.images(layout).size() / 2;
        } catch (StopException undecodable) {
            // A table that is filtered out never stops a channel.
            return 0;
        }
    }

    RowConverter open(Planning planning) throws SQLException {
        if (converter == null) {
            converter = new RowConverter(
                    planning.plan(TableMap.parse(event), event.format().version(), target));
        }
        return converter;
    }
}
