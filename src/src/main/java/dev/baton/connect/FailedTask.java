package dev.baton.connect;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.ChannelPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.slf4j.LoggerFactory;

/**
 * What the channels of a failed task need to know to run on. Connect calls nothing on such a task any more, so they
 * learn from the worker's metrics whether it is still placed here, and from a named lock whether the connector is paused.
 */
final class FailedTask {
    private final TaskId id;
    private volatile boolean connectorRuns = true;

    FailedTask(TaskId id) {
        this.id = id;
    }

    /**
     * For the connector, which Connect stops at a pause.
     *
     * @param plans of all its channels
     */
    static ChannelLock showConnectorRuns(String connector, List<ChannelPlan> plans, Clock clock) {
        return ChannelLock.start(lockServer(plans), lockName(connector), false, connection -> {}, clock);
    }

    static ServerAddress lockServer(List<ChannelPlan> plans) {
        return Objects.requireNonNull(plans.get(0).apply()).target();
    }

    /** No channel can have such a name. */
    private static String lockName(String connector) {
        return "connector " + connector;
    }

    /** @param lockServer a connection to {@link #lockServer} */
    void lookAt(Connection lockServer) {
        try {
            connectorRuns = new ControlRow(lockServer, lockName(id.connector())).isChannelRun();
        } catch (SQLException e) {
            LoggerFactory.getLogger(FailedTask.class).debug("The last answer stands", e);
        }
    }

    boolean connectorRuns() {
        return connectorRuns;
    }

    /** A worker keeps a failed task's metrics until the task is restarted, moved, reconfigured or deleted. */
    boolean isOnThisWorker() {
        return id.hasMetrics("connector-task-metrics");
    }
}
