package dev.baton.channel.catalog;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.history.CatalogReading;
import dev.baton.applier.schema.StoredObjects;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceSchemaReader;
import dev.baton.filters.Names;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.LogEnd;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.slf4j.LoggerFactory;

/** A connection on which the source's definitions are read, each time between two looks at the end of its log. */
final class CatalogConnection implements AutoCloseable {
    /** What to read. */
    @FunctionalInterface
    interface Query {
        SourceSchema run(SourceSchemaReader reader) throws SQLException;
    }

    private final RelayLog relay;
    private final Connection connection;
    private final SourceSchemaReader reader;
    private final boolean hasGtids;

    CatalogConnection(ServerAddress source, RelayLog relay) throws SQLException {
        this.relay = relay;
        Properties properties = source.readTimeout();
        properties.setProperty("allowMultiQueries", "true");
        connection = source.connect(properties);
        try (Statement statement = connection.createStatement()) {
            // A table that DDL keeps locked is then an error, and not a silent server.
            statement.execute(
                    "SET lock_wait_timeout = " + Math.max(1, source.netTimeout().toSeconds() / 2));
            reader = new SourceSchemaReader(connection);
            Map<String, String> variables = Queries.globalVariables(connection, "gtid_mode", "server_uuid");
            hasGtids = "ON".equals(variables.get("gtid_mode"));
            if (!relay.source().uuid().equals(variables.get("server_uuid"))) {
                throw new SQLException("it is not the server that the relay log comes from");
            }
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    CatalogReading read(Query query) throws SQLException {
        // A start by GTIDs may name some that the source never had.
        GtidSet received = hasGtids ? relay.received().gtids() : GtidSet.EMPTY;
        Position before = endOfLog();
        SourceSchema schema = query.run(reader);
        GtidSet included =
                before.gtids().isEmpty() ? GtidSet.EMPTY : before.gtids().union(received);
        return new CatalogReading(schema, new Position(included, before.file(), before.offset()), endOfLog());
    }

    StoredObjects objectsOf(String database) throws SQLException {
        return StoredObjects.read(connection, database, Names::lower);
    }

    boolean hasNativeForeignKeys() throws SQLException {
        return Queries.globalVariables(connection, "innodb_native_foreign_keys").containsValue("ON");
    }

    private Position endOfLog() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(LogEnd.query(reader.version()))) {
            if (!row.next()) {
                throw new SQLException("its binary log is off");
            }
            GtidSet gtids = hasGtids ? GtidSet.parse(row.getString("Executed_Gtid_Set")) : GtidSet.EMPTY;
            return new Position(gtids, row.getString("File"), row.getLong("Position"));
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LoggerFactory.getLogger(CatalogConnection.class).debug("The connection is gone already", e);
        }
    }
}
