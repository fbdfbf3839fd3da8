package dev.baton.applier.write.checkpoint;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.write.batch.Write;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Keeps the events of prepared XA transactions on the target, until the source commits or rolls them back. */
public final class PreparedXaStore {

    private final String channel;

    public PreparedXaStore(String channel) {
        this.channel = Sql.text(channel);
    }

    public Write store(String xid, int part, byte[] events) {
        return new Write.Own("INSERT INTO baton.prepared_xa VALUES (" + channel + ", " + Sql.text(xid) + ", " + part
                + ", " + Sql.bytes(events) + ")");
    }

    public Write forget(String xid) {
        return new Write.Own("DELETE FROM baton.prepared_xa WHERE " + rowsOf(xid));
    }

    /** Copies what was stored, and returns false if there is nothing. */
    public boolean load(Target target, String xid, OutputStream out) throws SQLException, IOException {
        try (Connection connection = target.pool().getConnection();
                Statement query = connection.createStatement()) {
            for (int part = 0; ; part++) {
                ResultSet row = query.executeQuery(
                        "SELECT events FROM baton.prepared_xa WHERE " + rowsOf(xid) + " AND part = " + part);
                if (!row.next()) {
                    return part > 0;
                }
                out.write(row.getBytes(1));
            }
        } catch (SQLException e) {
            // A dry run may come before the baton schema is made.
            if (TargetErrors.isMissingTable(e)) {
                return false;
            }
            throw e;
        }
    }

    private String rowsOf(String xid) {
        return "channel = " + channel + " AND xid = " + Sql.text(xid);
    }
}
