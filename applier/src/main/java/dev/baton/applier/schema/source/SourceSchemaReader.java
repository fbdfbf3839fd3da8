package dev.baton.applier.schema.source;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.schema.MemberReader;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Reads definitions from a live server, by SHOW CREATE TABLE. The caller must see to it that no DDL runs meanwhile. It
 * sets the session's {@code sql_mode}, and the connection must allow several statements in one query.
 */
public final class SourceSchemaReader {
    private static final int TABLES_PER_QUERY = 200;
    private static final int FIRST_WITH_RECURSION = 80000;

    /** A table that is gone, hidden from the account, or cannot be opened. */
    private static final Set<Integer> UNREADABLE = Set.of(1033, 1044, 1049, 1142, 1143, 1146, 1286, 1812, 1814);

    private final Connection connection;
    private final Dialect dialect;
    private final boolean foldsNames;

    public SourceSchemaReader(Connection connection) throws SQLException {
        this.connection = connection;
        Map<String, String> variables = Queries.globalVariables(connection, "version", "lower_case_table_names");
        dialect = Dialect.own(FormatDescription.parseVersion(requireNonNull(variables.get("version"))));
        foldsNames = !"0".equals(variables.get("lower_case_table_names"));
    }

    public int version() {
        return dialect.version();
    }

    /** All that the account can see. A table that is not wanted is recorded as unknown, since it matters that it exists. */
    public SourceSchema read(Predicate<TableName> wanted) throws SQLException {
        Grants grants = new Grants(connection);
        boolean seesAll = grants.seesAllTables();
        SourceSchema schema = new SourceSchema(seesAll, foldsNames);
        List<TableName> names = new ArrayList<>();
        Queries.forEachRow(
                connection,
                """
                SELECT SCHEMA_NAME, DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA;
                SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE = 'BASE TABLE'""",
                List.of(),
                row -> schema.put(
                        row.getString(1),
                        new SourceSchema.Database(
                                BuiltInCharsets.named(row.getString(2)),
                                seesAll || grants.has("SELECT", new TableName(row.getString(1), "")))),
                row -> names.add(new TableName(row.getString(1), row.getString(2))));
        names.forEach(name -> schema.put(name, SourceSchema.NEVER_SEEN));
        names.removeIf(wanted.negate());
        for (int from = 0; from < names.size(); from += TABLES_PER_QUERY) {
            read(names.subList(from, Math.min(from + TABLES_PER_QUERY, names.size())))
                    .forEach(schema::put);
        }
        return schema;
    }

    /** A schema with this table alone. */
    public SourceSchema read(TableName name) throws SQLException {
        SourceSchema schema = new SourceSchema(false, foldsNames);
        read(List.of(name)).forEach(schema::put);
        return schema;
    }

    private TableState withExactMembers(TableName name, TableState state) throws SQLException {
        if (!(state instanceof SourceTable table) || dialect.version() < FIRST_WITH_RECURSION) {
            return state;
        }
        List<SourceTable.Column> columns = new ArrayList<>();
        for (SourceTable.Column column : table.columns()) {
            List<String> exact =
                    MemberReader.complete(connection, name, column.definition()).exactMembers();
            columns.add(exact.equals(column.type().members()) ? column : column.withMembers(exact));
        }
        return table.withColumns(columns);
    }

    private Map<TableName, TableState> read(List<TableName> names) throws SQLException {
        Map<TableName, TableState> tables = new HashMap<>();
        try {
            String sql = names.stream()
                    .map(name -> "SHOW CREATE TABLE " + Sql.name(name))
                    .collect(Collectors.joining(";"));
            Iterator<TableName> each = names.iterator();
            for (ResultSet row : new RawQuery(connection).run(sql)) {
                row.next();
                TableName name = each.next();
                TableState shown = TableDdl.ofShowCreate(name, new SqlText(row.getBytes(2), dialect), foldsNames);
                tables.put(name, withExactMembers(name, shown));
            }
        } catch (SQLException e) {
            if (!UNREADABLE.contains(e.getErrorCode())) {
                throw e;
            }
            for (TableName name : names) {
                tables.put(
                        name,
                        names.size() > 1
                                ? requireNonNull(read(List.of(name)).get(name))
                                : new TableState.Unknown("SHOW CREATE TABLE fails with error " + e.getErrorCode()));
            }
        }
        return tables;
    }
}
