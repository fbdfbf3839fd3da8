package dev.baton.applier.scan;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.connection.RawQuery;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Cuts a table into ranges of about equal size, one after another, by walking its key. */
public final class Chunker {
    private final TableDefinition table;
    private final List<ColumnDefinition> key;
    private final String within;

    public Chunker(TableDefinition table) {
        this(table, keyOf(table), "TRUE");
    }

    /**
     * @param key columns that an index has in this order
     * @param within an SQL condition on the columns that come before them there
     */
    public Chunker(TableDefinition table, List<ColumnDefinition> key, String within) {
        this.table = table;
        this.key = key;
        this.within = within;
    }

    /** The leading columns of the table's key by which it can be cut. With none, it is one chunk. */
    public static List<ColumnDefinition> keyOf(TableDefinition table) {
        UniqueKey key = table.lookupKey(ColumnSet.matching(table.columns().size(), column -> true));
        return key == null
                ? List.of()
                : key.columns().stream()
                        .takeWhile(column -> !key.prefixes().containsKey(column))
                        .map(table.columns()::get)
                        .takeWhile(Chunker::orders)
                        .toList();
    }

    /** Whether a comparison with a literal follows the order of an index on the column, and can use it. */
    public static boolean orders(ColumnDefinition column) {
        return switch (column.wire().type()) {
            case TINYINT,
                    SMALLINT,
                    MEDIUMINT,
                    INT,
                    BIGINT,
                    DECIMAL,
                    YEAR,
                    DATE,
                    TIME,
                    DATETIME,
                    TIMESTAMP,
                    CHAR,
                    VARCHAR -> true;
            default -> false;
        };
    }

    /** The range of about so many rows from a bound on. It is the last if its end is open. */
    public KeyRange next(Connection connection, List<String> from, long rows) throws SQLException {
        KeyRange rest = new KeyRange(from, List.of());
        List<String> to = boundIn(connection, rest.condition(key), rows);
        if (!to.isEmpty() && !from.isEmpty()) {
            // So many rows may share the bound, which then has to move on by one value at least.
            String beyond = rest.beyondStart(key);
            to = boundIn(connection, beyond + " AND " + new KeyRange(to, List.of()).condition(key), 0);
        }
        return new KeyRange(from, to);
    }

    private List<String> boundIn(Connection connection, String condition, long skipped) throws SQLException {
        List<String> bound = new ArrayList<>();
        if (key.isEmpty()) {
            return bound;
        }
        String names = key.stream().map(column -> Sql.name(column.name())).collect(Collectors.joining(","));
        String sql = "SELECT %1$s FROM %2$s WHERE %3$s AND %4$s ORDER BY %1$s LIMIT 1 OFFSET %5$s"
                .formatted(names, Sql.name(table.name()), within, condition, skipped);
        ResultSet row = new RawQuery(connection).run(sql).get(0);
        for (int i = 0, count = row.next() ? key.size() : 0; i < count; i++) {
            bound.add(KeyRange.literal(key.get(i), row.getBytes(i + 1)));
        }
        return bound;
    }
}
