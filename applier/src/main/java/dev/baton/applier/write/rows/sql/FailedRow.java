package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.support.Printable;
import dev.baton.filters.TableName;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the row of an event that the target has refused, and says how the target differs there. */
public final class FailedRow {
    private static final Logger LOG = LoggerFactory.getLogger(FailedRow.class);
    private static final int MOST_ROWS = 1000;
    private static final int LONGEST_VALUE = 200;

    private final TargetSession session;
    private final RowRun run;
    private final TableSql table;
    private final TableDefinition definition;
    private final IntPredicate hidden;

    private FailedRow(TargetSession session, RowRun run, IntPredicate hidden) {
        this.session = session;
        this.run = run;
        this.hidden = hidden;
        table = new TableSql(run.table());
        definition = table.definition();
    }

    public static boolean isAboutARow(int error) {
        return Set.of(
                        ErrorNumber.ROW_NOT_FOUND,
                        ErrorNumber.DUPLICATE_KEY,
                        ErrorNumber.NO_PARENT_ROW,
                        ErrorNumber.ROW_IS_REFERENCED)
                .contains(error);
    }

    /**
     * Returns a sentence with the values of keys alone, or null if the row cannot be told.
     *
     * @param session on which the event has failed, so that it sees the transaction's earlier changes
     * @param hidden the columns whose values must not be shown
     */
    public static @Nullable String describe(TargetSession session, RowRun run, int error, IntPredicate hidden) {
        // No rollback has undone the rows before the one at fault.
        boolean partly =
                !run.table().definition().transactional() && run.changes().size() > 1;
        FailedRow finder = new FailedRow(session, run, hidden);
        try {
            for (int i = 0; !partly && i < Math.min(MOST_ROWS, run.changes().size()); i++) {
                String found = finder.examine(run.changes().get(i), error);
                if (found != null) {
                    return Printable.of(found);
                }
            }
        } catch (SQLException | StopException e) {
            LOG.debug("The error is reported without its row", e);
        }
        return null;
    }

    private @Nullable String examine(RowChange change, int error) throws SQLException {
        Cells before = table.loadBefore(change.before());
        Cells after = table.loadAfter(change.after());
        return switch (error) {
            case ErrorNumber.ROW_NOT_FOUND -> missing(before);
            case ErrorNumber.DUPLICATE_KEY -> duplicate(before, after);
            default -> related(before, after, error == ErrorNumber.NO_PARENT_ROW);
        };
    }

    private @Nullable String missing(Cells before) throws SQLException {
        UniqueKey key = definition.lookupKey(before.row().columns());
        ByteSink where = new ByteSink();
        table.lookup(where, before, key);
        if (differences(before, where, false) != null) {
            return null;
        } else if (key != null) {
            return "The target has no row with " + values(key.columns(), before) + ".";
        }
        List<String> nearest = differences(before, new ByteSink().text("TRUE"), true);
        return "The table has no key, and "
                + (nearest == null
                        ? "is empty on the target."
                        : "no row of the target equals the source's. The nearest differs in "
                                + String.join(", ", nearest) + ".");
    }

    private @Nullable String duplicate(Cells before, Cells after) throws SQLException {
        for (UniqueKey key : definition.uniqueKeys()) {
            if (key.hasExpression() || !hasValues(key.columns(), after)) {
                continue;
            }
            ByteSink where = new ByteSink();
            table.lookup(where, after, key);
            if (run.kind() == RowKind.UPDATE) {
                table.lookup(
                        where.text(" AND NOT ("),
                        before,
                        definition.lookupKey(before.row().columns()));
                where.u8(')');
            }
            List<String> different = differences(after, where, false);
            if (different != null) {
                return "The target has a row with " + values(key.columns(), after) + " already, which "
                        + (different.isEmpty()
                                ? "equals the source's."
                                : "differs from the source's in " + String.join(", ", different) + ".");
            }
        }
        return null;
    }

    private @Nullable String related(Cells before, Cells after, boolean lacksParent) throws SQLException {
        Cells row = lacksParent ? after : before;
        for (ForeignKey key : definition.foreignKeys()) {
            List<Integer> own = (lacksParent ? key.childColumns() : key.parentColumns())
                    .stream().map(definition::indexOf).toList();
            if (!(lacksParent ? key.child() : key.parent()).equals(definition.name()) || !hasValues(own, row)) {
                continue;
            }
            TableName other = lacksParent ? key.parent() : key.child();
            List<String> names = lacksParent ? key.parentColumns() : key.childColumns();
            ByteSink query = new ByteSink().text("SELECT 1 FROM " + Sql.name(other) + " WHERE TRUE");
            for (int i = 0; i < own.size(); i++) {
                table.column(own.get(i)).sought(query.text(" AND " + Sql.name(names.get(i)) + "="), row);
            }
            boolean exists = session.query(query.text(" LIMIT 1").toArray()).next();
            if (exists != lacksParent
                    && (lacksParent || !(run.kind() == RowKind.DELETE ? key.cascadesDelete() : key.cascadesUpdate()))) {
                Cells named = run.kind() == RowKind.INSERT ? after : before;
                UniqueKey identity = definition.lookupKey(named.row().columns());
                return (identity == null ? "The row" : "The row with " + values(identity.columns(), named))
                        + (lacksParent
                                ? " has " + values(own, row) + ", which the target's " + other + " lacks."
                                : " still has rows in the target's " + other + ".");
            }
        }
        return null;
    }

    private static boolean hasValues(List<Integer> columns, Cells row) {
        return columns.stream().allMatch(column -> column >= 0 && row.has(column) && !row.isNull(column));
    }

    /** The columns in which a row that meets the condition differs from the image, or null if there is no such row. */
    private @Nullable List<String> differences(Cells image, ByteSink condition, boolean nearest) throws SQLException {
        List<ColumnSql> columns = table.writable(column -> image.has(column.index()));
        ByteSink query = new ByteSink().text("SELECT 0");
        StringJoiner sum = new StringJoiner("+", " ORDER BY ", " DESC").setEmptyValue("");
        for (ColumnSql column : columns) {
            column.matchExactly(query.text(",("), image);
            query.text(") AS `=" + column.index() + "`");
            sum.add("`=" + column.index() + "`");
        }
        query.text(" FROM " + table.name() + " WHERE ").bytes(condition.toArray());
        ResultSet row =
                session.query(query.text((nearest ? sum : "") + " LIMIT 1").toArray());
        if (!row.next()) {
            return null;
        }
        List<String> different = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            if (!row.getBoolean(i + 2)) {
                different.add(columns.get(i).definition().name());
            }
        }
        return different;
    }

    private String values(List<Integer> columns, Cells row) {
        return columns.stream()
                .map(column -> definition.columns().get(column).name() + "="
                        + (hidden.test(column) ? "(hidden)" : value(column, row)))
                .collect(Collectors.joining(", "));
    }

    private String value(int index, Cells row) {
        ColumnDefinition column = definition.columns().get(index);
        String text =
                column.wire().type().isString() && !column.collation().charset().equals("binary")
                        ? BuiltInCharsets.INSTANCE.decode(
                                column.collation().id(), row.bytes(), row.contentStart(index), row.end(index))
                        : null;
        ByteSink literal = new ByteSink();
        table.column(index).sought(literal, row);
        text = text != null ? "'" + text + "'" : new String(literal.toArray(), StandardCharsets.UTF_8).strip();
        return text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "..." : text;
    }
}
