package dev.baton.lab;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.write.Progress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MySQL's own replica, on a throwaway target. */
final class NativeLabReplica implements LabReplica {
    private final Connection target;

    NativeLabReplica(Scenario.Native variant, LabServers servers, Position start) throws SQLException {
        String change = """
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'root',
                  GET_SOURCE_PUBLIC_KEY = 1, SOURCE_AUTO_POSITION = 0, SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %d,
                  SOURCE_DELAY = %d""".formatted(
                servers.source.host(), servers.source.port(), start.file(), start.offset(), variant.delaySeconds());
        LabServers.execute(servers.target, change, "START REPLICA");
        target = servers.target.connect();
    }

    @Override
    public @Nullable Progress progress() throws SQLException {
        Map<String, String> status = status();
        return "Connecting".equals(status.get("Replica_IO_Running"))
                ? null
                : new Progress(
                        position(status, "Retrieved_Gtid_Set", "Source_Log_File", "Read_Source_Log_Pos"),
                        position(status, "Executed_Gtid_Set", "Relay_Source_Log_File", "Exec_Source_Log_Pos"));
    }

    @Override
    public @Nullable String failure() throws SQLException {
        Map<String, String> status = status();
        for (String stage : List.of("SQL", "IO")) {
            String number = status.get("Last_" + stage + "_Errno");
            if (!"0".equals(number)) {
                return "error " + number + ": " + status.get("Last_" + stage + "_Error");
            }
        }
        return null;
    }

    private Map<String, String> status() throws SQLException {
        return Queries.records(target, "SHOW REPLICA STATUS").get(0);
    }

    private static Position position(Map<String, String> row, String gtids, String file, String offset) {
        return new Position(
                GtidSet.parse(row.getOrDefault(gtids, "")),
                row.getOrDefault(file, ""),
                Long.parseLong(row.get(offset)));
    }

    @Override
    public void close() throws SQLException {
        target.close();
    }
}
