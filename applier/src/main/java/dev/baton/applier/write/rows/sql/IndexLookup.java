package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query that reads the entries of one index which some row changes will touch. It takes no locks. */
public final class IndexLookup {
    /** A bound for when the optimizer scans, or DDL waits for the table. */
    private static final String SELECT = "SELECT /*+ MAX_EXECUTION_TIME(2000) */ COUNT(*) FROM ";

    /** No index holds more of a value. A longer one is in a prefix index, and is not worth sending twice. */
    private static final int LONGEST_VALUE = 3 << 10;

    private final List<ColumnSql> columns;
    private final String head;

    /**
     * @param columns those of {@code rows} that give an entry's values
     * @param table the one to read, which for a foreign key is another
     * @param index null to leave it to the server
     * @param names that table's names for the columns
     */
    public IndexLookup(
            TableDefinition rows, List<Integer> columns, TableName table, @Nullable String index, List<String> names) {
        this.columns = columns.stream()
                .map(column -> new ColumnSql(rows.name(), column, rows.columns().get(column)))
                .toList();
        head = SELECT + Sql.name(table) + (index == null ? "" : " FORCE INDEX (" + Sql.name(index) + ")") + " WHERE "
                + names.stream().map(Sql::name).collect(Collectors.joining(",", "(", ") IN ("));
    }

    /** Whether an update leaves the entry where it is, or its images do not tell. */
    public boolean stays(Cells before, Cells after) {
        boolean minimal = !after.row().columns().containsAll(before.row().columns());
        for (ColumnSql column : columns) {
            int index = column.index();
            if (after.has(index) && (before.has(index) ? !before.sameValue(index, after) : minimal)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Adds an entry to the query, unless one of its values is unknown, NULL or long.
     *
     * @param rest has the values that {@code image} lacks
     */
    public boolean add(ByteSink query, Cells image, Cells rest) {
        int start = query.size();
        query.text(start == 0 ? head : ",").u8('(');
        for (int i = 0; i < columns.size(); i++) {
            ColumnSql column = columns.get(i);
            Cells cells = image.has(column.index()) ? image : rest;
            if (!cells.has(column.index())
                    || cells.isNull(column.index())
                    || cells.end(column.index()) - cells.start(column.index()) > LONGEST_VALUE) {
                query.truncate(start);
                return false;
            }
            column.sought(i == 0 ? query : query.u8(','), cells);
        }
        query.u8(')');
        return true;
    }

    /** Ends a query that has entries. */
    public static byte[] finish(ByteSink query) {
        return query.u8(')').toArray();
    }
}
