package dev.baton.tools.cutover;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.text.Figures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** Finds the ways in which a source can still commit. */
final class SourceWrites {
    private static final int FIRST_WITH_REPLICA_STATUS = 80022;
    private static final int XA_RECOVER_DENIED = 1401;

    private SourceWrites() {}

    static void check(CutoverChannel channel, CutoverPlan plan) {
        String source = "The source of channel " + channel;
        channel.askSource("Asking whether it takes writes", connection -> {
            Map<String, String> settings = Queries.globalVariables(
                    connection, "super_read_only", "read_only", "event_scheduler", "group_replication_group_name");
            if (!"ON".equals(settings.get("read_only"))) {
                plan.writes.add(source + " takes writes. Run there: SET GLOBAL super_read_only = ON");
            } else if (!"ON".equals(settings.get("super_read_only"))) {
                String gap = source + " has read_only without super_read_only. Accounts with SUPER or"
                        + " CONNECTION_ADMIN can still write there, and the target would not get that.";
                if (channel.allowsPrivilegedWrites) {
                    plan.notes.add(gap);
                } else {
                    plan.writes.add(gap + " Run there: SET GLOBAL super_read_only = ON. If the server does not let you,"
                            + " keep those accounts away and give --allow-privileged-writes.");
                }
                if (mayRunEvents(connection, "ON".equals(settings.get("event_scheduler")))) {
                    plan.writes.add(source + " may run events, which read_only does not stop if their definer has"
                            + " SUPER or CONNECTION_ADMIN. Run there: SET GLOBAL super_read_only = ON");
                }
            }
            if (isReplica(connection, channel.source.version())) {
                plan.writes.add(source + " is a running replica, which read_only does not stop. Make its own source"
                        + " read-only, let it catch up, and stop its replication.");
            }
            if (!settings.getOrDefault("group_replication_group_name", "").isEmpty()) {
                plan.notes.add(source + " is set up for Group Replication. All members must be read-only.");
            }
            checkXa(connection, source, plan);
            return plan;
        });
    }

    /** An event that has begun goes on when the scheduler is switched off. */
    private static boolean mayRunEvents(Connection connection, boolean schedulerIsOn) throws SQLException {
        if (schedulerIsOn && mayHaveEvents(connection)) {
            return true;
        }
        try {
            return Queries.exists(
                    connection, "SELECT 1 FROM performance_schema.threads WHERE NAME = 'thread/sql/event_worker'");
        } catch (SQLException e) {
            CutoverChannel.throwUnlessDenied(e);
            return mayHaveEvents(connection);
        }
    }

    private static boolean mayHaveEvents(Connection connection) throws SQLException {
        return Queries.exists(connection, "SELECT 1 FROM information_schema.EVENTS WHERE STATUS = 'ENABLED' LIMIT 1")
                || !new Grants(connection).hasAny("EVENT");
    }

    private static boolean isReplica(Connection connection, int version) throws SQLException {
        String word = version >= FIRST_WITH_REPLICA_STATUS ? "Replica" : "Slave";
        return Queries.list(connection, "SHOW " + word + " STATUS", row -> row.getString(word + "_SQL_Running"))
                .contains("Yes");
    }

    private static void checkXa(Connection connection, String source, CutoverPlan plan) throws SQLException {
        try {
            int prepared = Queries.strings(connection, "XA RECOVER").size();
            if (prepared > 0) {
                plan.writes.add(source + " has " + Figures.counted(prepared, "prepared XA transaction")
                        + ". Commit or roll back what XA RECOVER lists there.");
            }
        } catch (SQLException e) {
            if (e.getErrorCode() != XA_RECOVER_DENIED) {
                CutoverChannel.throwUnlessDenied(e);
            }
            plan.obstacles.add(
                    source + " does not show its prepared XA transactions. Grant its account XA_RECOVER_ADMIN.");
        }
    }
}
