package dev.baton.applier.mysql.target;

import dev.baton.applier.error.ErrorNumber;
import java.sql.SQLException;

/** Channels that start together set up the same tables, and the server may end one's work to let another's go on. */
public final class Deadlocks {
    private static final int MAX_TRIES = 50;

    /** Work that can be done again from its start. */
    @FunctionalInterface
    public interface Work {
        void run() throws SQLException;
    }

    private Deadlocks() {}

    public static void retry(Work work) throws SQLException {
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
