package dev.baton.applier.write.rows;

import dev.baton.applier.plan.rows.RowRun;
import java.sql.SQLException;

/** Encodes rows for one session. All decisions about values have been made by then. */
public interface RowWriter {
    /** Sends the run, or queues it in the session. An error may surface in a later call, or in a flush. */
    void write(RowRun run) throws SQLException;

    /** Hands the session whatever is still held back. */
    void finish() throws SQLException;

    /** After {@link #finish}, gives up a buffer that has grown beyond this size. */
    void trimBuffer(int keptSize);
}
