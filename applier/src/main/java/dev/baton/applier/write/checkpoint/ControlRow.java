package dev.baton.applier.write.checkpoint;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetErrors;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The text in which the target keeps what commands have said about a channel. The connection must autocommit. */
public record ControlRow(Connection connection, String channel) {
    /** Null if there is none. */
    public @Nullable String read() throws SQLException {
        return first("SELECT controls FROM baton.control" + where());
    }

    /** Returns false if the row no longer holds what was read. */
    public boolean replace(@Nullable String read, String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(
                            read == null
                                    ? "INSERT INTO baton.control VALUES (" + Sql.text(channel) + ", " + Sql.text(text)
                                            + ")"
                                    : "UPDATE baton.control SET controls = " + Sql.text(text) + where()
                                            + " AND controls = " + Sql.text(read))
                    == 1;
        } catch (SQLException e) {
            if (e.getErrorCode() == ErrorNumber.DUPLICATE_KEY) {
                return false;
            }
            throw e;
        }
    }

    /** For a schema of format 1, which lacks the table. */
    public void createTable() throws SQLException {
        BatonSchema.create(connection);
    }

    /** Null if the target does not know the channel. Stops if a newer baton has written it. */
    public @Nullable Checkpoint checkpoint() throws SQLException {
        return new CheckpointStore(channel).peek(connection);
    }

    /** Whether some process runs the channel. */
    public boolean isChannelRun() throws SQLException {
        return "1".equals(first("SELECT " + ChannelLock.isHeld(channel)));
    }

    private String where() {
        return " WHERE channel = " + Sql.text(channel);
    }

    private @Nullable String first(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            return row.next() ? row.getString(1) : null;
        } catch (SQLException e) {
            if (TargetErrors.isMissingTable(e)) {
                return null;
            }
            throw e;
        }
    }
}
