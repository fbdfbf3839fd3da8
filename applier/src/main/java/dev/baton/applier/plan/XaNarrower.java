package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.plan.rows.EventNarrower;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Leaves of one XA transaction's events what the rules let through. It is told each statement's verdict first. */
final class XaNarrower {
    private final TableFilter filter;
    private final TargetSchema target;
    private final BitSet keptStatements = new BitSet();
    private final Set<Long> keptFiles = new HashSet<>();
    private final Map<Long, Function<RowsEvent, List<Event>>> keptTables = new HashMap<>();
    private int judged;
    private int read;
    private boolean leftOut;

    XaNarrower(TargetSchema target) {
        this.target = target;
        filter = target.filter();
    }

    /** For each statement in turn, other than those that control the transaction. */
    void noteVerdict(QueryEvent statement, boolean applies) {
        keptStatements.set(judged++, applies);
        if (applies && statement.load() != null) {
            keptFiles.add(statement.load().fileId());
        }
    }

    /** Whether other rules could have kept more. */
    boolean hasLeftOut() {
        return leftOut;
    }

    /** For each event in turn, what is to be stored in its place. */
    List<Event> narrow(Event event) throws SQLException {
        int type = event.type();
        if (EventType.isRows(type)) {
            return rows(RowsEvent.parse(event));
        } else if (EventType.isStatement(type)) {
            return keepIf(QueryEvent.Control.of(event) != QueryEvent.Control.NONE || keptStatements.get(read++), event);
        }
        return switch (type) {
            case EventType.TABLE_MAP -> tableMap(event);
            case EventType.INTVAR, EventType.RAND, EventType.USER_VAR -> keepIf(keptStatements.get(read), event);
            case EventType.BEGIN_LOAD_QUERY, EventType.APPEND_BLOCK, EventType.DELETE_FILE ->
                keepIf(keptFiles.contains(event.body().unsigned(4)), event);
            case EventType.INCIDENT -> List.of(event);
            case EventType.ROWS_QUERY, EventType.IGNORABLE, EventType.TRANSACTION_CONTEXT, EventType.VIEW_CHANGE ->
                List.of();
            default -> {
                SpecialEvents.requireIgnorable(event);
                yield List.of();
            }
        };
    }

    private List<Event> keepIf(boolean applies, Event event) {
        leftOut |= !applies;
        return applies ? List.of(event) : List.of();
    }

    private List<Event> tableMap(Event event) throws SQLException {
        TableName table = TableMap.parseName(event);
        boolean applies = filter.decide(table).applies();
        if (applies) {
            keptTables.put(
                    TableMap.tableId(event),
                    filter.rowAndColumnRules().narrows(table)
                            ? new EventNarrower(
                                    TableMap.parse(event),
                                    target.definitionOf(filter.destinationOf(table)),
                                    filter.rowAndColumnRules(),
                                    target.charsets())::narrow
                            : rows -> List.of(rows.event()));
        } else {
            keptTables.putIfAbsent(TableMap.tableId(event), rows -> List.of());
        }
        return keepIf(applies, event);
    }

    private List<Event> rows(RowsEvent rows) {
        // The rows of a table that was never mapped cannot be judged. Applying them stops the channel, or skips them.
        List<Event> events = new ArrayList<>(keptTables
                .getOrDefault(rows.tableId(), unmapped -> List.of(unmapped.event()))
                .apply(rows));
        boolean changed = !events.equals(List.of(rows.event()));
        leftOut |= changed;
        if (rows.endsStatement()) {
            keptTables.clear();
            if (changed) {
                events.add(EventNarrower.endOfStatement(rows));
            }
        }
        return events;
    }
}
