package dev.baton.admin.remote;

import dev.baton.applier.mysql.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code baton.command}, with a row for each channel of each command under way. Its times are the target's. */
record CommandTable(Connection connection) {
    /** No worker takes an older request, so one whose sender was killed is not carried out much later. */
    static final Duration TAKEN_WITHIN = Duration.ofSeconds(5);

    record Waiting(String id, String channel, String request) {}

    /**
     * @param worker the name of the lock that the task which has taken it holds; null until one has
     * @param answer null until the command has ended
     */
    record Sent(
            String channel,
            @Nullable String worker,
            @Nullable String answer) {}

    /** Those that have a checkpoint, sorted. */
    List<String> channels() throws SQLException {
        return Queries.strings(connection, "SELECT channel FROM baton.checkpoint ORDER BY 1");
    }

    void add(String id, String channel, String request) throws SQLException {
        update("INSERT INTO baton.command VALUES (?, ?, UTC_TIMESTAMP(3), ?, NULL, NULL)", id, channel, request);
    }

    List<Waiting> waiting() throws SQLException {
        return Queries.list(
                connection,
                "SELECT id, channel, request FROM baton.command WHERE worker IS NULL"
                        + " AND sent_at > UTC_TIMESTAMP(3) - INTERVAL " + TAKEN_WITHIN.toSeconds() + " SECOND",
                row -> new Waiting(row.getString(1), row.getString(2), row.getString(3)));
    }

    /** False if another has taken it, or its sender has given up. */
    boolean take(Waiting row, String worker) throws SQLException {
        String sql = "UPDATE baton.command SET worker = ? WHERE id = ? AND channel = ? AND worker IS NULL";
        return update(sql, worker, row.id(), row.channel()) == 1;
    }

    void answer(Waiting row, String answer) throws SQLException {
        update("UPDATE baton.command SET answer = ? WHERE id = ? AND channel = ?", answer, row.id(), row.channel());
    }

    List<Sent> read(String id) throws SQLException {
        return Queries.list(
                connection,
                "SELECT channel, worker, answer FROM baton.command WHERE id = ?",
                row -> new Sent(row.getString(1), row.getString(2), row.getString(3)),
                id);
    }

    void withdrawUntaken(String id) throws SQLException {
        update("DELETE FROM baton.command WHERE id = ? AND worker IS NULL", id);
    }

    /** Also removes what killed senders have left. */
    void remove(String id) throws SQLException {
        update("DELETE FROM baton.command WHERE id = ?", id);
        String stale = "SELECT DISTINCT id FROM baton.command WHERE sent_at < UTC_TIMESTAMP() - INTERVAL 7 DAY";
        for (String old : Queries.strings(connection, stale)) {
            update("DELETE FROM baton.command WHERE id = ?", old);
        }
    }

    private int update(String sql, String... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setString(i + 1, arguments[i]);
            }
            return statement.executeUpdate();
        }
    }
}
