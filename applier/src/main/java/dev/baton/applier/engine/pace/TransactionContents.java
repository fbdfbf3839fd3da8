package dev.baton.applier.engine.pace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.NoTarget;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What one transaction changes, read from its events alone. */
public final class TransactionContents {
    private static final int MOST_STATEMENTS = 20;
    private static final int LONGEST_STATEMENT = 300;

    private final Predicate<TableName> counted;
    private final Map<Long, TableMap> maps = new HashMap<>();
    private final Map<TableName, Map<RowKind, Long>> rows = new LinkedHashMap<>();
    private final List<String> statements = new ArrayList<>();
    private final Set<TableName> named = new LinkedHashSet<>();
    private long rowCount;
    private long otherEvents;

    /** @param counted the tables whose rows matter */
    public TransactionContents(Predicate<TableName> counted) {
        this.counted = counted;
    }

    public void add(Event event) throws IOException {
        try {
            decode(event);
        } catch (StopException undecodable) {
            // Whoever applies the event says what is wrong with it.
            otherEvents++;
        }
    }

    private void decode(Event event) throws IOException {
        int type = event.type();
        if (type == EventType.TABLE_MAP) {
            maps.remove(TableMap.tableId(event));
            if (counted.test(TableMap.parseName(event))) {
                maps.put(TableMap.tableId(event), TableMap.parse(event));
            }
        } else if (EventType.isRows(type)) {
            addRows(RowsEvent.parse(event));
        } else if (EventType.isStatement(type)) {
            addStatement(event);
        } else if (type == EventType.TRANSACTION_PAYLOAD) {
            Payload.forEachEvent(event, this::add);
        } else if (type == EventType.INCIDENT) {
            otherEvents++;
        }
    }

    private void addRows(RowsEvent event) {
        TableMap table = maps.get(event.tableId());
        if (table != null) {
            long count = event.images(table.layout()).size() / 2;
            rowCount += count;
            rows.computeIfAbsent(table.name(), unused -> new EnumMap<>(RowKind.class))
                    .merge(event.kind(), count, Long::sum);
        }
    }

    private void addStatement(Event event) {
        QueryEvent.Control control = QueryEvent.Control.of(event);
        if (control == QueryEvent.Control.BEGIN || control == QueryEvent.Control.COMMIT) {
            return;
        }
        if (statements.size() == MOST_STATEMENTS) {
            otherEvents++;
            return;
        }
        QueryEvent query = QueryEvent.parse(event);
        if (control == QueryEvent.Control.NONE) {
            named.addAll(new StatementObjects(query, NoTarget.INSTANCE).names());
        }
        int length = Math.min(query.sql().length, LONGEST_STATEMENT);
        statements.add((query.database().isEmpty() ? "" : "USE " + query.database() + "; ")
                + new String(query.sql(), 0, length, UTF_8)
                + (length < query.sql().length ? "..." : ""));
    }

    public long rowCount() {
        return rowCount;
    }

    public Map<TableName, Map<RowKind, Long>> rows() {
        return rows;
    }

    /** Those of its rows, and those that its first statements name. */
    public List<TableName> tables() {
        return Stream.concat(rows.keySet().stream(), named.stream()).distinct().toList();
    }

    /** The start of each of the first statements. */
    public List<String> statements() {
        return statements;
    }

    /** Further statements, incidents, and events that cannot be decoded. */
    public long otherEvents() {
        return otherEvents;
    }
}
