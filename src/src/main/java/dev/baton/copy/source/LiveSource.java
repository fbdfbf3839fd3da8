package dev.baton.copy.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.RawQuery;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.Fingerprints;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.copy.target.GeneratedColumnSettings;
import dev.baton.copy.target.SourcePosition;
import dev.baton.copy.target.SourceTables;
import dev.baton.filters.TableName;
import dev.baton.io.source.LogEnd;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server that is copied. Every method reports a failure as a {@link StopException}, and is thread-safe. */
final class LiveSource implements SourceTables, AutoCloseable {

    /** Something to ask the source. */
    @FunctionalInterface
    interface Question<T> {
        T ask(Connection connection) throws SQLException;
    }

    private final ServerAddress address;
    private final ScannedServer server;
    private final GeneratedColumnSettings computation;
    private final Map<String, String> settings = new HashMap<>();

    LiveSource(ServerAddress address) {
        this.address = address;
        try {
            server = new ScannedServer(address);
        } catch (SQLException e) {
            throw failure("Connecting to " + address, e);
        }
        try (Connection connection = server.pool().getConnection()) {
            settings.putAll(Queries.globalVariables(
                    connection, "gtid_mode", "binlog_format", "lower_case_table_names", "innodb_native_foreign_keys"));
            computation = GeneratedColumnSettings.defaultOf(connection);
        } catch (SQLException e) {
            server.close();
            throw failure("Reading the settings", e);
        }
    }

    static StopException failure(String action, SQLException e) {
        String remedy = switch (e.getErrorCode()) {
            case ErrorNumber.ACCESS_DENIED -> "Check the user and password in --source.";
            case ErrorNumber.DATABASE_ACCESS_DENIED, ErrorNumber.TABLE_ACCESS_DENIED, ErrorNumber.PRIVILEGE_NEEDED ->
                "Grant the source's account that privilege.";
            default ->
                TargetErrors.isConnectionLoss(e)
                        ? "Check the source's host and port, and that it is running."
                        : "Remove the cause on the source, or filter the object out.";
        };
        return new StopException(
                        e.getErrorCode(), action + " failed on the source: " + TargetErrors.reason(e) + ".", remedy)
                .causedBy(e);
    }

    /** @param action as the subject of a sentence */
    <T> T ask(String action, Question<T> question) {
        try (Connection connection = server.pool().getConnection()) {
            return question.ask(connection);
        } catch (SQLException e) {
            throw failure(action, e);
        }
    }

    /** A connection of the caller's own, on which strings come as they are stored. */
    Connection connect() {
        try {
            Connection connection = server.connect();
            try {
                connection.setNetworkTimeout(
                        Runnable::run, Math.toIntExact(address.netTimeout().toMillis()));
                // So a wait behind DDL is not taken for a silent server.
                new RawQuery(connection)
                        .run("SET lock_wait_timeout = "
                                + Math.max(1, address.netTimeout().toSeconds() / 2));
                return connection;
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw failure("Opening a connection for the copy", e);
        }
    }

    ServerAddress address() {
        return address;
    }

    /** Without GTIDs, a place in another server's log would pass for one in this log. */
    void requireWriterOf(EventLog log) {
        if (!hasGtids() && !log.source().uuid().equals(server.uuid())) {
            throw new StopException(
                    "The channel's log is from " + log.source() + ", but the source is now " + server.uuid() + ".",
                    "Point the channel at its own source.");
        }
    }

    boolean hasGtids() {
        return "ON".equals(settings.get("gtid_mode"));
    }

    SourcePosition mark() {
        return ask(
                "Asking for the end of the log",
                connection -> markIn(new RawQuery(connection).run(markQuery()).get(0)));
    }

    String markQuery() {
        return LogEnd.query(version());
    }

    SourcePosition markIn(ResultSet row) throws SQLException {
        if (!row.next()) {
            throw new StopException(
                    ErrorNumber.SOURCE_CANNOT_SEND_LOG,
                    "The source's binary log is off.",
                    "Restart the source with log_bin and a server_id.");
        }
        GtidSet gtids = hasGtids() ? GtidSet.parse(row.getString("Executed_Gtid_Set")) : GtidSet.EMPTY;
        return new SourcePosition(new Position(gtids, row.getString("File"), row.getLong("Position")));
    }

    /** Whether the table is still defined like this. */
    boolean stillHas(TableDefinition table) {
        return ask(
                "Reading the definition of " + table.name(),
                connection -> Fingerprints.of(List.of(table.name()), new RawQuery(connection)::run)
                        .contains(table.fingerprint()));
    }

    @Override
    public synchronized @Nullable TableDefinition definition(TableName table) {
        try {
            return server.definition(table);
        } catch (SQLException e) {
            throw failure("Reading the definition of " + table, e);
        }
    }

    synchronized void forgetDefinitions() {
        server.forgetDefinitions();
    }

    @Override
    public int compare(Collation collation, byte[] left, byte[] right) {
        String sql = "SELECT STRCMP(_%1$s %2$s COLLATE %4$s, _%1$s %3$s)"
                .formatted(collation.charset(), Sql.bytes(left), Sql.bytes(right), Sql.name(collation.name()));
        return ask(
                "Comparing two keys",
                connection -> Integer.parseInt(Queries.strings(connection, sql).get(0)));
    }

    @Override
    public boolean confirmsMember(TableName table, ColumnDefinition column, int index) {
        String has = column.wire().type() == ColumnType.ENUM ? " = " + (index + 1) : " >> " + index + " & 1";
        String spelt = column.wire().type() == ColumnType.ENUM ? "%3$s = %5$s" : "FIND_IN_SET(%3$s, %5$s) > 0";
        String sql = ("SELECT " + spelt + " FROM %2$s WHERE CAST(%1$s AS UNSIGNED)%4$s LIMIT 1")
                .formatted(
                        Sql.name(column.name()),
                        Sql.name(table),
                        Sql.bytes(column.members().get(index).getBytes(UTF_8)),
                        has,
                        "CAST(CONVERT(" + Sql.name(column.name()) + " USING utf8mb4) AS BINARY)");
        return ask(
                "Reading " + table,
                connection -> Queries.strings(connection, sql).contains("1"));
    }

    @Override
    public boolean logsCascades() {
        return "OFF".equals(settings.get("innodb_native_foreign_keys"));
    }

    @Override
    public boolean logsOnlyRows() {
        return "ROW".equals(settings.get("binlog_format"));
    }

    @Override
    public GeneratedColumnSettings computation() {
        return computation;
    }

    @Override
    public int version() {
        return server.version();
    }

    @Override
    public Comparator<TableName> nameOrder() {
        Comparator<String> order = "0".equals(settings.get("lower_case_table_names"))
                ? Comparator.naturalOrder()
                : String.CASE_INSENSITIVE_ORDER;
        return Comparator.comparing(TableName::database, order).thenComparing(TableName::table, order);
    }

    @Override
    public TableMap mapOf(TableDefinition table, TableDefinition target) {
        return new TableScan(table).tableMapAsLogged(server, target);
    }

    @Override
    public void close() {
        server.close();
    }
}
