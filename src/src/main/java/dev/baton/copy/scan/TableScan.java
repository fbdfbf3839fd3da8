package dev.baton.copy.scan;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.value.JsonTextReader;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.driver.RawRows;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.TextCells;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads one table's rows as the images that its server would log. Immutable. */
public final class TableScan {
    private static final String ALIAS = "scanned";

    private final TableDefinition table;
    private final RowLayout layout;
    private final ColumnSet columns;

    public TableScan(TableDefinition table) {
        this(table, column -> true);
    }

    /** Its images have only the columns whose index passes the test. */
    public TableScan(TableDefinition table, IntPredicate wanted) {
        this.table = table;
        layout = table.layout();
        columns = ColumnSet.matching(layout.size(), wanted);
    }

    public TableDefinition table() {
        return table;
    }

    public RowLayout layout() {
        return layout;
    }

    /** The bytes of the longest row's large values in the range. It asks only if a column can hold more than 64 kB. */
    public long largestRow(Connection connection, KeyRange range) throws SQLException {
        String sum = table.columns().stream()
                .filter(column -> column.wire().prefixLength() > 2 && !column.isVirtual())
                .map(column -> "IFNULL(LENGTH(" + Sql.name(column.name()) + "),0)")
                .collect(Collectors.joining("+"));
        if (sum.isEmpty()) {
            return 0;
        }
        ResultSet row = new RawQuery(connection)
                .run("SELECT MAX(" + sum + ") FROM " + Sql.name(table.name()) + " WHERE "
                        + range.condition(Chunker.keyOf(table)))
                .get(0);
        return row.next() ? row.getLong(1) : 0;
    }

    /** See {@link #read(Connection, String, Consumer)}. */
    public void read(Connection connection, KeyRange range, Consumer<Row> sink) throws SQLException {
        // An index that covers the table would give its own order, on which a later AUTO_INCREMENT column depends.
        String hint = range.equals(KeyRange.ALL) ? " USE INDEX ()" : "";
        select(connection, hint + " WHERE " + range.condition(Chunker.keyOf(table)), sink);
    }

    /**
     * Streams the rows that meet an SQL condition. If anything fails midway, the connection is closed.
     *
     * @param connection from {@link ScannedServer#connect}
     */
    public void read(Connection connection, String condition, Consumer<Row> sink) throws SQLException {
        select(connection, " WHERE " + condition, sink);
    }

    private void select(Connection connection, String clauses, Consumer<Row> sink) throws SQLException {
        boolean hasJsonTable = connection.getMetaData().getDatabaseMajorVersion() >= 8;
        // 5.7 has to take JSON values apart in an inner query.
        boolean nests = !hasJsonTable
                && IntStream.range(0, table.columns().size())
                        .anyMatch(column ->
                                columns.contains(column) && layout.jsonColumns().contains(column));
        StringJoiner fields = new StringJoiner(",").setEmptyValue("1");
        StringJoiner inner = new StringJoiner(",");
        for (int rank = 0; rank < columns.size(); rank++) {
            ColumnDefinition column = table.columns().get(columns.get(rank));
            String value = TextCells.expression(column.wire().type(), ALIAS + "." + Sql.name(column.name()));
            String field = nests ? ALIAS + ".c" + rank : value;
            inner.add(value + " AS c" + rank);
            fields.add(field);
            if (column.wire().type() == ColumnType.JSON) {
                inner.add(JsonTextReader.partsOf(value, "c" + rank));
                fields.add(JsonTextReader.typesOf(field, hasJsonTable));
            }
        }
        String from = " FROM " + Sql.name(table.name()) + " AS " + ALIAS + clauses;
        if (nests) {
            // The limit keeps the server from merging the two queries.
            from = " FROM (SELECT " + inner + from + " LIMIT " + Long.MAX_VALUE + ") AS " + ALIAS;
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(Integer.MIN_VALUE);
            stream(connection, statement.executeQuery("SELECT " + fields + from), sink);
        }
    }

    private void stream(Connection connection, ResultSet result, Consumer<Row> sink) throws SQLException {
        boolean ended = false;
        try {
            ByteSink image = new ByteSink();
            byte[][] fields = new byte[result.getMetaData().getColumnCount()][];
            for (RawRows rows = new RawRows(result); rows.next(fields); ) {
                image.truncate(0);
                encode(fields, image);
                sink.accept(new Row(columns, ColumnSet.NONE, image.toArray(), 0, image.size()));
            }
            ended = true;
        } finally {
            if (!ended) {
                // Closing the result would first read the rest of the table.
                connection.abort(Runnable::run);
            }
        }
    }

    private void encode(byte[][] fields, ByteSink image) {
        image.zeros((columns.size() + 7) / 8);
        int field = 0;
        for (int rank = 0; rank < columns.size(); rank++) {
            ColumnDefinition column = table.columns().get(columns.get(rank));
            byte[] text = fields[field++];
            byte[] types = column.wire().type() == ColumnType.JSON ? fields[field++] : null;
            if (text == null) {
                Cells.setNullBit(image, 0, rank);
                continue;
            }
            try {
                TextCells.write(column, text, types, image);
            } catch (StopException e) {
                throw e.about("Column " + column.name() + " of " + table.name());
            }
        }
    }
}
