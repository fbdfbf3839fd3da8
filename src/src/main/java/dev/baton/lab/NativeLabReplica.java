package dev.baton.lab;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.write.Progress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MySQL's own replica, on a throwaway target. */
final class NativeLabReplica implements LabReplica {
    private final Connection target;

    NativeLabReplica(Scenario.Native contender, LabServers servers, Position start) throws SQLException {
        String change = """
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'root',
                  GET_SOURCE_PUBLIC_KEY = 1, SOURCE_AUTO_POSITION = 0, SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %d,
                  SOURCE_DELAY = %d""".formatted(
                servers.source.host(), servers.source.port(), start.file(), start.offset(), contender.delaySeconds());
        LabServers.execute(servers.target, change, "START REPLICA");
        target = servers.target.connect();
    }

    @Override
    public @Nullable Progress progress() throws SQLException {
        try (Statement statement = target.createStatement();
                ResultSet status = status(statement)) {
            return status.getString("Replica_IO_Running").equals("Connecting")
                    ? null
                    : new Progress(
                            position(status, "Retrieved_Gtid_Set", "Source_Log_File", "Read_Source_Log_Pos"),
                            position(status, "Executed_Gtid_Set", "Relay_Source_Log_File", "Exec_Source_Log_Pos"));
        }
    }

    @Override
    public @Nullable String failure() throws SQLException {
        try (Statement statement = target.createStatement();
                ResultSet status = status(statement)) {
            for (String stage : List.of("SQL", "IO")) {
                int number = status.getInt("Last_" + stage + "_Errno");
                if (number != 0) {
                    return "error " + number + ": " + status.getString("Last_" + stage + "_Error");
                }
            }
            return null;
        }
    }

    private static ResultSet status(Statement statement) throws SQLException {
        ResultSet status = statement.executeQuery("SHOW REPLICA STATUS");
        status.next();
        return status;
    }

    private static Position position(ResultSet row, String gtids, String file, String offset) throws SQLException {
        return new Position(GtidSet.parse(row.getString(gtids)), row.getString(file), row.getLong(offset));
    }

    @Override
    public void close() throws SQLException {
        target.close();
    }
}
