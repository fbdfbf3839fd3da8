package dev.baton.channel.checks;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.target.Target;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.io.source.SourceLogging;
import dev.baton.io.source.SourceQueries;
import dev.baton.io.source.Start;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link ChannelGuard} refuses, as findings before a start. */
record LoggingChecks(
        ChannelSetup setup,
        SourceLogging logging,
        List<String> feeders,
        @Nullable StopException gap) {
    /** Null where another check says why the source cannot be asked. */
    static @Nullable LoggingChecks read(ChannelSetup setup, ServerFacts server, Connection connection)
            throws SQLException {
        if (!server.is("log_bin", "ON")
                || server.get("gtid_mode").isEmpty()
                || server.lacks("REPLICATION CLIENT", "SUPER")) {
            return null;
        }
        SourceQueries<SQLException> source = sql -> Queries.records(connection, sql);
        SourceLogging logging = SourceLogging.read(source, server.get("version"));
        List<String> feeders =
                logging.logs(Target.SCHEMA) ? List.of() : new RingCheck(setup.options(), "", false).feeders(source);
        try {
            if (setup.start() instanceof Start.Earliest && !server.lacks("REPLICATION SLAVE")) {
                logging.requireWholeLog(source);
            } else if (setup.start() instanceof Start.Gtids gtids) {
                logging.requireAllBut(gtids.present());
            }
            return new LoggingChecks(setup, logging, feeders, null);
        } catch (StopException gap) {
            return new LoggingChecks(setup, logging, feeders, gap);
        }
    }

    List<Finding> findings(Target target, boolean isNew) throws SQLException {
        RingCheck rings = new RingCheck(
                setup.options(), target.facts().uuid(), target.facts().ignoresCase());
        try (Connection connection = target.pool().getConnection()) {
            rings.requireUsable(logging);
            rings.refuseUnmarked(logging, feeders, connection);
        } catch (StopException e) {
            return List.of(Finding.of(Level.FATAL, Topic.SETTING, e));
        }
        if (gap != null && isNew) {
            // The IO stage refuses it, with the source's own error where there is one.
            return List.of(Finding.of(Level.PROBLEM, Topic.SETTING, gap));
        }
        return logging.hasBinlogFilter()
                ? List.of(Finding.warning(
                        Topic.SETTING,
                        "The source has binlog-do-db or binlog-ignore-db. It logs DDL, such as TRUNCATE, by the session's"
                                + " default database, and takes a list with commas for one name.",
                        "Give that option once for each database, and run DDL only after USE of a logged one."))
                : List.of();
    }
}
