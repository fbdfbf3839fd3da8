package dev.baton.applier.mysql.target;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.SqlWork;
import java.sql.SQLException;

/** Channels that start together set up the same tables, and the server may end one's work to let another's go on. */
public final class Deadlocks {
    private static final int MAX_TRIES = 50;

    private Deadlocks() {}

    /** @param work can be done again from its start */
    public static void retry(SqlWork work) throws SQLException {
        for (int tries = 1; ; tries++) {
            try {
                work.run();
                return;
            } catch (SQLException e) {
                if (e.getErrorCode() != ErrorNumber.DEADLOCK || tries == MAX_TRIES) {
                    throw e;
                }
            }
        }
    }
}
