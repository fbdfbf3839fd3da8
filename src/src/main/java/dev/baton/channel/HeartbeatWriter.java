package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Deadline;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a channel's time in its {@link HeartbeatTable}. A failure only leaves the time old, so it stops nothing. */
final class HeartbeatWriter {
    private static final Logger LOG = LoggerFactory.getLogger(HeartbeatWriter.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Channel channel;
    private final ServerAddress target;
    private final TableName table;

    /** Null until the channel has passed its checks. */
    private @Nullable Deadline next;

    private @Nullable Instant written;
    private boolean markedAsCopying;
    private String lastFailure = "";

    HeartbeatWriter(Channel channel, ServerAddress target, TableName table) {
        this.channel = channel;
        this.target = target;
        this.table = table;
    }

    /** @throws StopException if the table cannot be used */
    synchronized void start() {
        try (Connection connection = target.connectWithTimeout()) {
            new HeartbeatTable(connection, table).prepare();
            next = new Deadline(channel.clock, Duration.ZERO);
        } catch (SQLException e) {
            throw TargetErrors.stop(
                    "The heartbeat table " + table + " cannot be used",
                    e,
                    "It needs the columns ts and server_id, and the target's account needs CREATE, INSERT and DELETE on it."
                            + " For --heartbeat-table=baton.heartbeat it has those already.");
        }
    }

    /** For the lock's connection, a few times a second. */
    synchronized void writeIfDue(Connection connection) {
        if (next != null && next.nanosLeft() <= 0) {
            next = new Deadline(channel.clock, INTERVAL);
            write(connection);
        }
    }

    /** For a run that has come to its own end, perhaps between two writes. */
    synchronized void writeLast() {
        try (Connection connection = target.connectWithTimeout()) {
            write(connection);
        } catch (SQLException e) {
            warn(TargetErrors.reason(e));
        }
    }

    private void write(Connection connection) {
        try {
            ChannelStatus status = channel.status();
            if (!lastFailure.isEmpty()) {
                new HeartbeatTable(connection, table).prepare();
            }
            if (isNews(status, connection) && hasApplied(status, connection)) {
                commit(status, connection);
            }
            lastFailure = "";
        } catch (SQLException e) {
            warn(TargetErrors.reason(e));
        } catch (IOException | RuntimeException e) {
            warn(e.toString());
        }
    }

    /** While the time is only unknown, the last one is still true. */
    private boolean isNews(ChannelStatus status, Connection connection) throws SQLException {
        Instant complete = status.lag().completeUpTo();
        if (serverId(status) == 0) {
            return false;
        } else if (complete != null) {
            return !complete.equals(written);
        }
        return status.copy() != null ? !markedAsCopying : !HeartbeatTable.knows(connection, status.channel());
    }

    /** A target that has been replaced by an older one lacks what the status says of it. */
    private static boolean hasApplied(ChannelStatus status, Connection connection) throws SQLException {
        Checkpoint checkpoint = new ControlRow(connection, status.channel()).checkpoint();
        return checkpoint != null && new SourcePosition(status.sql().position()).isReachedBy(checkpoint.position());
    }

    private void commit(ChannelStatus status, Connection connection) throws SQLException {
        // The target's clock is read first, so that the time this takes makes the result older and never newer.
        String now = Queries.string(connection, "SELECT DATE_FORMAT(UTC_TIMESTAMP(6), '%Y-%m-%dT%H:%i:%s.%f')");
        Instant complete = status.lag().completeUpTo();
        LocalDateTime utc = complete == null
                ? null
                : LocalDateTime.parse(now).minus(Duration.between(complete, channel.clock.now()));
        Queries.execute(connection, "BEGIN");
        try {
            new HeartbeatTable(connection, table).write(status.channel(), serverId(status), utc);
            Queries.execute(connection, "COMMIT");
        } catch (SQLException | RuntimeException e) {
            Queries.execute(connection, "ROLLBACK");
            throw e;
        }
        written = complete;
        markedAsCopying = status.copy() != null;
    }

    private static long serverId(ChannelStatus status) {
        return status.fields().get(StatusField.SOURCE_SERVER_ID) instanceof Long id ? id : 0;
    }

    private void warn(String failure) {
        if (!failure.equals(lastFailure)) {
            LOG.warn("Channel {} cannot write the heartbeat table {}: {}", channel.plan.name(), table, failure);
        }
        lastFailure = failure;
    }
}
