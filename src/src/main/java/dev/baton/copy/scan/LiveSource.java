package dev.baton.copy.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.Fingerprints;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import dev.baton.io.source.LogEnd;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server that is copied. Every method reports a failure as a {@link StopException}, and is thread-safe. */
public final class LiveSource implements AutoCloseable {

    /** Something to ask the source. */
    @FunctionalInterface
    public interface Question<T> {
        T ask(Connection connection) throws SQLException;
    }

    private final ServerAddress address;
    private final ScannedServer server;
    private final GeneratedColumnSettings defaultSettings;
    private final Map<String, String> settings;

    public LiveSource(ServerAddress address) {
        this.address = address;
        try {
            server = new ScannedServer(address);
        } catch (SQLException e) {
            throw failure("Connecting to " + address, e);
        }
        try (Connection connection = server.pool().getConnection()) {
            settings = Queries.globalVariables(
                    connection, "gtid_mode", "binlog_format", "lower_case_table_names", "innodb_native_foreign_keys");
            defaultSettings = GeneratedColumnSettings.defaultOf(connection);
        } catch (SQLException e) {
            server.close();
            throw failure("Reading the settings", e);
        }
    }

    public static StopException failure(String action, SQLException e) {
        String remedy = switch (e.getErrorCode()) {
            case ErrorNumber.ACCESS_DENIED -> "Check the user and password in --source.";
            case ErrorNumber.DATABASE_ACCESS_DENIED, ErrorNumber.TABLE_ACCESS_DENIED, ErrorNumber.PRIVILEGE_NEEDED ->
                "Grant the source's account that privilege.";
            default ->
                TargetErrors.isConnectionLoss(e)
                        ? "Check the source's host and port, and that it is running."
                        : "Remove the cause on the source, or filter the object out.";
        };
        return TargetErrors.stop(action + " failed on the source", e, remedy);
    }

    /** @param action as the subject of a sentence */
    public <T> T ask(String action, Question<T> question) {
        try (Connection connection = server.pool().getConnection()) {
            return question.ask(connection);
        } catch (SQLException e) {
            throw failure(action, e);
        }
    }

    /** A connection of the caller's own, on which strings come as they are stored. */
    public Connection connect() {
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

    public ServerAddress address() {
        return address;
    }

    /** Without GTIDs, a place in another server's log would pass for one in this log. */
    public void requireWriterOf(EventLog log) {
        if (!hasGtids() && !log.source().uuid().equals(server.uuid())) {
            throw new StopException(
                    "The channel's log is from " + log.source() + ", but the source is now " + server.uuid() + ".",
                    "Point the channel at its own source.");
        }
    }

    public boolean hasGtids() {
        return "ON".equals(settings.get("gtid_mode"));
    }

    public SourcePosition logEnd() {
        return ask(
                "Asking for the end of the log",
                connection ->
                        logEndIn(new RawQuery(connection).run(logEndQuery()).get(0)));
    }

    public String logEndQuery() {
        return LogEnd.query(version());
    }

    public SourcePosition logEndIn(ResultSet row) throws SQLException {
        Position end = LogEnd.read(row, hasGtids());
        if (end == null) {
            throw new StopException(
                    ErrorNumber.SOURCE_CANNOT_SEND_LOG,
                    "The source's binary log is off.",
                    "Restart the source with log_bin and a server_id.");
        }
        return new SourcePosition(end);
    }

    public long threadsRunning() {
        String sql = "SHOW GLOBAL STATUS LIKE 'Threads_running'";
        return ask(
                "Reading Threads_running",
                connection ->
                        Queries.list(connection, sql, row -> row.getLong(2)).get(0));
    }

    public Grants grants() {
        return ask("Reading the account's grants", Grants::new);
    }

    /** Whether the table is still defined like this. */
    public boolean stillHas(TableDefinition table) {
        return ask(
                "Reading the definition of " + table.name(),
                connection -> Fingerprints.of(List.of(table.name()), new RawQuery(connection)::run)
                        .contains(table.fingerprint()));
    }

    /** As it is now, or null if there is no such base table. */
    public synchronized @Nullable TableDefinition definition(TableName table) {
        try {
            return server.definition(table);
        } catch (SQLException e) {
            throw failure("Reading the definition of " + table, e);
        }
    }

    public synchronized void forgetDefinitions() {
        server.forgetDefinitions();
    }

    public int compare(Collation collation, byte[] left, byte[] right) {
        String sql = "SELECT STRCMP(_%1$s %2$s COLLATE %4$s, _%1$s %3$s)"
                .formatted(collation.charset(), Sql.bytes(left), Sql.bytes(right), Sql.name(collation.name()));
        return ask("Comparing two keys", connection -> Integer.parseInt(Queries.string(connection, sql)));
    }

    /** Whether a row has the ENUM's or SET's member of that index, spelt as the definition has it. */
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

    /** Whether it logs the rows that a foreign key's cascade changes. */
    public boolean logsCascades() {
        return "OFF".equals(settings.get("innodb_native_foreign_keys"));
    }

    public boolean logsOnlyRows() {
        return "ROW".equals(settings.get("binlog_format"));
    }

    /** The settings under which its sessions compute, unless they choose others. */
    public GeneratedColumnSettings defaultSettings() {
        return defaultSettings;
    }

    public int version() {
        return server.version();
    }

    /** An order in which two spellings of one table's name are equal. */
    public Comparator<TableName> nameOrder() {
        Comparator<String> order = "0".equals(settings.get("lower_case_table_names"))
                ? Comparator.naturalOrder()
                : String.CASE_INSENSITIVE_ORDER;
        return Comparator.comparing(TableName::database, order).thenComparing(TableName::table, order);
    }

    public ScannedServer server() {
        return server;
    }

    @Override
    public void close() {
        server.close();
    }
}
