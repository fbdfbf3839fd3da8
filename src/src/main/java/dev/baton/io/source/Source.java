package dev.baton.io.source;

import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.SessionSettings;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/**
 * A connection to a server that can be a source, and what the server said about itself.
 *
 * @param time by the server's clock, when it was asked
 */
record Source(
        SourceConnection connection,
        int version,
        SourceIdentity identity,
        String gtidMode,
        GtidSet executed,
        GtidSet purged,
        Instant time) {
    private static final int OLDEST_VERSION = 50700;

    static Source examine(SourceConnection connection, ServerAddress address, long replicaId) throws IOException {
        connection.execute("SET NAMES utf8mb4");
        String versionText = connection.queryRow("SELECT @@version LIMIT 1").get(0);
        int version = FormatDescription.parseVersion(versionText);
        if (version < OLDEST_VERSION) {
            throw new StopException(
                    address + " is MySQL " + versionText + ", but baton fetches from 5.7 and later.",
                    "Copy its binlog files, and give them to 'baton apply'.");
        }
        for (String sql : SessionSettings.STATEMENTS) {
            connection.execute(sql);
        }
        List<String> row = connection.queryRow("SELECT @@server_uuid, @@global.server_id, @@log_bin, @@gtid_mode,"
                + " @@global.gtid_executed, @@global.gtid_purged, UNIX_TIMESTAMP(NOW(3))");
        long sourceMillis = new BigDecimal(row.get(6)).movePointRight(3).longValue();

        SourceIdentity identity = new SourceIdentity(row.get(0), Long.parseLong(row.get(1)));
        if (!row.get(2).equals("1")) {
            throw new StopException(
                    ErrorNumber.SOURCE_CANNOT_SEND_LOG,
                    "The binary log of " + address + " is off.",
                    "Restart the source with log_bin and a server_id.");
        }
        if (identity.serverId() == replicaId) {
            throw new StopException(
                    ErrorNumber.REPLICA_FATAL,
                    "baton and " + address + " have the same server id, " + replicaId + ".",
                    "Give baton another with --server-id.");
        }
        return new Source(
                connection,
                version,
                identity,
                row.get(3),
                GtidSet.parse(row.get(4)),
                GtidSet.parse(row.get(5)),
                Instant.ofEpochMilli(sourceMillis));
    }

    /** Only then does it serve a replica by GTID. */
    boolean hasGtidsOn() {
        return gtidMode.equals("ON");
    }

    /** The end of its log. Its GTIDs may lag behind its offset by the transactions that are just committing. */
    Position end() throws IOException {
        List<String> row = connection.queryRow(LogEnd.query(version));
        return new Position(GtidSet.parse(row.get(4)), row.get(0), Long.parseLong(row.get(1)));
    }
}
