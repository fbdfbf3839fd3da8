package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.Queries;
import dev.baton.applier.target.ServerAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.slf4j.LoggerFactory;

/** Refuses, before anything is written, a channel whose own changes would come back to it unrecognised. */
final class Loops {
    private static final String OWN_UUID = "SELECT @@server_uuid";
    private static final String UPSTREAM_UUIDS =
            "SELECT source_uuid FROM performance_schema.replication_connection_status";

    private Loops() {}

    /** A server that is down, or an account without the right to look, leaves the question open. */
    static void refuse(ServerAddress source, ApplyPlan plan) {
        try (Connection toSource = connect(source);
                Connection toTarget = connect(plan.target())) {
            String target = Queries.strings(toTarget, OWN_UUID).get(0);
            if (Queries.strings(toSource, OWN_UUID).contains(target)) {
                throw new StopException(
                        "The source and the target are the same server: both have server_uuid " + target + ".",
                        "Check --source and --target. If one is a copy of the other, delete its auto.cnf and restart it.");
            }
            if (!plan.options().preserveGtids()
                    && Queries.strings(toSource, UPSTREAM_UUIDS).contains(target)) {
                throw new StopException(
                        "The source is a native replica of the target, so each change would circle for ever.",
                        "Add --preserve-gtids, or remove that channel from the source with RESET REPLICA ALL.");
            }
        } catch (SQLException e) {
            LoggerFactory.getLogger(Loops.class)
                    .info(
                            "Could not check whether the source replicates from the target (error {}).",
                            e.getErrorCode());
        }
    }

    private static Connection connect(ServerAddress server) throws SQLException {
        Properties quick = new Properties();
        quick.setProperty("socketTimeout", server.driverProperties().getProperty("connectTimeout"));
        return server.connect(quick);
    }
}
