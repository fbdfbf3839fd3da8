package dev.baton.copy.scan;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
        UniqueKey key = table.lookupKey();
        return key == null
                ? List.of()
                : key.columns().stream()
                        .takeWhile(column -> !key.prefixes().containsKey(column))
                        .map(table.columns()::get)
                        .takeWhile(Chunker::isOrdered)
                        .toList();
    }

    /** Whether a key decides the order in which the rows are stored. If not, the order in which they came does. */
    public static boolean isStoredByKey(TableDefinition table) {
        return table.transactional()
                && table.uniqueKeys().stream()
                        .anyMatch(key -> key.isPrimary()
                                || (!key.hasExpression()
                                        && key.prefixes().isEmpty()
                                        && key.columns().stream()
                                                .map(table.columns()::get)
                                                .noneMatch(column -> column.nullable() || column.isVirtual())));
    }

    /** Whether a comparison with a literal follows the order of an index on the column, and can use it. */
    public static boolean isOrdered(ColumnDefinition column) {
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
        List<String> directions = directionsAfter(from);
        List<String> to = boundIn(connection, directions, rest.condition(key), rows);
        if (!to.isEmpty() && !from.isEmpty()) {
            // So many rows may share the bound, which then has to move on by one value at least.
            String beyond = rest.beyondStart(key);
            to = boundIn(connection, directions, beyond + " AND " + new KeyRange(to, List.of()).condition(key), 0);
        }
        return new KeyRange(from, to);
    }

    /** The same, but its end is the key of a row that passes the test. */
    public KeyRange next(Connection connection, List<String> from, long rows, Predicate<Row> test) throws SQLException {
        TableScan scan = new TableScan(table);
        List<String> bound = new ArrayList<>();
        List<String> directions = directionsAfter(from);
        List<String> start = next(connection, from, rows).to();
        for (long size = 1; bound.isEmpty() && !start.isEmpty(); size = Math.min(rows, 2 * size)) {
            KeyRange window = next(connection, start, size);
            scan.read(connection, window.condition(key) + " ORDER BY " + order(directions), row -> {
                if (bound.isEmpty() && test.test(row)) {
                    List<String> literals = KeyRange.literals(table, key, new Cells(scan.layout()).load(row));
                    literals.forEach(literal -> bound.add(literal + directions.get(bound.size())));
                }
            });
            start = window.to();
        }
        return new KeyRange(from, bound);
    }

    /** Those of the index, since the server walks a range in no other order; but a walk keeps those that it began with. */
    private List<String> directionsAfter(List<String> from) {
        if (!from.isEmpty()) {
            return from.stream()
                    .map(part -> KeyRange.descends(part) ? KeyRange.DESC : "")
                    .toList();
        }
        UniqueKey index = table.lookupKey();
        String start =
                index == null || index.isPrimary() ? "  PRIMARY KEY " : "  UNIQUE KEY " + Sql.name(index.name()) + " ";
        String line = table.fingerprint()
                .lines()
                .filter(each -> each.startsWith(start))
                .findFirst()
                .orElse("");
        return key.stream()
                .map(column -> line.contains(Sql.name(column.name()) + KeyRange.DESC) ? KeyRange.DESC : "")
                .toList();
    }

    private String order(List<String> directions) {
        return IntStream.range(0, key.size())
                .mapToObj(part -> Sql.name(key.get(part).name()) + directions.get(part))
                .collect(Collectors.joining(","));
    }

    private List<String> boundIn(Connection connection, List<String> directions, String condition, long skipped)
            throws SQLException {
        List<String> bound = new ArrayList<>();
        if (key.isEmpty()) {
            return bound;
        }
        String names = KeyRange.names(key);
        String sql = "SELECT %1$s FROM %2$s WHERE %3$s AND %4$s ORDER BY %6$s LIMIT 1 OFFSET %5$s"
                .formatted(names, Sql.name(table.name()), within, condition, skipped, order(directions));
        ResultSet row = new RawQuery(connection).run(sql).get(0);
        for (int i = 0, count = row.next() ? key.size() : 0; i < count; i++) {
            bound.add(KeyRange.literal(key.get(i), row.getBytes(i + 1)) + directions.get(i));
        }
        return bound;
    }
}
