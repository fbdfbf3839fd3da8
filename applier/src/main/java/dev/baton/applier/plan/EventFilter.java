package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds back the logged changes to what the target does not have yet. It sees events as they are applied. */
public interface EventFilter {
    /** For a target that has everything. */
    EventFilter OPEN = new EventFilter() {};

    /** Whether any rows of the table may be needed. */
    default boolean admitsTable(Event tableMap) throws SQLException {
        return true;
    }

    /** The events to apply in this one's place, of which none ends a statement; or null to apply it as it is. */
    default @Nullable List<Event> replaceRows(Event rows) throws SQLException {
        return null;
    }

    /** What to run in the statement's place, or null. */
    default @Nullable QueryEvent admitStatement(QueryEvent query) throws SQLException {
        return query;
    }

    /** Whether nothing at all gets through, so that a transaction need not be known. */
    default boolean isShut() {
        return false;
    }
}
