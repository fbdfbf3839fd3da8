package dev.baton.applier.plan.history;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.schema.source.ColumnEdits;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SchemaRows;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.TableState;
import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables and databases that DDL changes in a part of the log that has yet to be applied. */
public final class PendingDdl {
    /** No statement can name it, so it changes only with one that may change every table. */
    private static final TableName ANY_TABLE = new TableName("", "");

    /** The last transaction that changes something. */
    private record Last(@Nullable Gtid gtid, String file, long offset) {
        boolean isIn(Position position) {
            return gtid != null ? position.gtids().contains(gtid) : position.reaches(file, offset);
        }
    }

    private final SourceSchema names;
    private final Map<TableName, Last> changes = new HashMap<>();

    /** Null for a table that some statement creates, drops or renames. */
    private final Map<TableName, @Nullable ColumnEdits> edits = new HashMap<>();

    private final Set<String> alteredDatabases = new HashSet<>();
    private Position position;

    public PendingDdl(Position from, boolean foldsNames) {
        position = from;
        names = new SourceSchema(false, foldsNames);
        names.put(ANY_TABLE, new TableState.Unknown(""));
    }

    /** How far the log has been read. */
    public Position position() {
        return position;
    }

    /**
     * Reads what the log has for now, which may start before the position. Returns whether the goal is reached. A
     * compressed transaction is not opened: its only DDL creates a table, which following it will show.
     */
    public boolean read(TransactionReader log, Position goal) throws IOException {
        Position start = position;
        for (Event event = log.poll(); event != null; event = log.poll()) {
            boolean isStatement =
                    event.type() == EventType.QUERY && QueryEvent.Control.of(event) == QueryEvent.Control.NONE;
            if (!isStatement && !log.isAtFirstEvent()) {
                continue;
            }
            Last transaction = new Last(log.gtid(), log.file(), log.offset());
            if (transaction.isIn(start)) {
                continue;
            }
            if (isBeyond(transaction, goal)) {
                position = log.positionBefore();
                return true;
            } else if (isStatement) {
                note(StatementContext.logged(QueryEvent.parse(event), log.originalVersion()), transaction);
            }
        }
        Position end = log.position();
        position = start.reaches(end.file(), end.offset()) && start.gtids().containsAll(end.gtids()) ? start : end;
        return CatalogReading.reaches(position, goal);
    }

    private static boolean isBeyond(Last transaction, Position goal) {
        return goal.gtids().isEmpty()
                ? !goal.reaches(transaction.file, transaction.offset)
                : transaction.gtid != null && !goal.gtids().contains(transaction.gtid);
    }

    private void note(LoggedStatement statement, Last transaction) {
        SchemaChange change = SchemaChange.of(statement, names);
        Set<TableName> tables = new HashSet<>(change.tables().keySet());
        tables.addAll(change.droppedTables());
        change.droppedDatabases().forEach(database -> tables.add(SchemaRows.keyOf(database)));
        alteredDatabases.addAll(change.databases().keySet());
        ColumnEdits edit = tables.isEmpty() ? null : ColumnEdits.of(statement.text());
        for (TableName table : tables) {
            ColumnEdits earlier = edits.get(table);
            boolean isFirst = changes.put(table, transaction) == null;
            edits.put(table, isFirst || edit == null ? edit : earlier == null ? null : earlier.and(edit));
        }
    }

    /** Whether DDL behind that position changes the table. */
    public boolean changes(TableName table, Position from) {
        return replacesDatabase(table.database(), from) || isPending(names.fold(table), from);
    }

    private boolean replacesDatabase(String database, Position from) {
        return isPending(ANY_TABLE, from) || isPending(names.fold(SchemaRows.keyOf(database)), from);
    }

    private boolean isPending(TableName key, Position from) {
        Last last = changes.get(key);
        return last != null && !last.isIn(from);
    }

    /** What that DDL does to the table's columns, or null if it may put another table in its place. */
    @Nullable
    ColumnEdits editsOf(TableName table, Position from) {
        return replacesDatabase(table.database(), from) ? null : edits.get(names.fold(table));
    }

    /** What a reading at the goal tells of the definitions at that position. */
    public SourceSchema before(SourceSchema read, Position from) {
        SourceSchema schema = new SourceSchema(
                read.listsAllDatabases()
                        && changes.keySet().stream()
                                .noneMatch(key -> key.table().isEmpty() && isPending(key, from)),
                read.foldsNames());
        read.databases().forEach((name, database) -> {
            if (!replacesDatabase(name, from)) {
                schema.put(
                        name,
                        alteredDatabases.contains(name)
                                ? new SourceSchema.Database(null, database.listsAllTables())
                                : database);
            }
        });
        TableState changed = new TableState.Unknown("DDL changed it before baton could read its definition");
        Stream.concat(read.tables().stream(), changes.keySet().stream())
                .filter(table -> !table.table().isEmpty() && !replacesDatabase(table.database(), from))
                .forEach(table -> {
                    String text = isPending(table, from) ? changed.toText() : read.text(table);
                    if (text != null) {
                        schema.putText(table, text);
                    }
                });
        return schema;
    }
}
