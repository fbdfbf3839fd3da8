package dev.baton.channel.checks;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.io.source.SourceLogging;
import dev.baton.io.source.SourceQueries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds rings in which a channel could not recognise the changes that come back. Batons recognise them by the row in
 * {@code baton.origin}, which a source with a binlog filter may not log.
 *
 * <p>No account need be able to read the other baton's records, but any may see a named lock. So each channel holds
 * locks on its source that say which databases it takes to which server, and looks for such locks on its target.
 */
final class RingCheck {
    private static final String SOME = "/some";
    private static final String ALL = "/all";
    private static final String ANYWHERE = "anywhere";

    final LogCoverage coverage;
    private final String targetUuid;
    private final boolean preservesGtids;

    /** @param ignoreCase whether the target does */
    RingCheck(ApplierOptions options, String targetUuid, boolean ignoreCase) {
        this.targetUuid = targetUuid;
        coverage = new LogCoverage(options, ignoreCase);
        preservesGtids = options.preserveGtids();
    }

    /** The checks that need no connection: a ring through a native replica, and gaps in what the source logs. */
    void requireUsable(SourceLogging source) {
        if (!preservesGtids && source.upstreams().contains(targetUuid)) {
            throw new StopException(
                    "The source is a native replica of the target, so each change would circle for ever.",
                    "Add --preserve-gtids, or remove that channel from the source with RESET REPLICA ALL.");
        }
        coverage.require(source);
    }

    /** Comes before {@link #refuseUnmarked}, so that of two channels which start together, one sees the other. */
    <E extends Exception> void announce(SourceLogging logging, SourceQueries<E> source) throws E {
        if (preservesGtids) {
            return;
        }
        List<String> taken = Stream.concat(Stream.of(SOME), isOpen() ? Stream.of(ALL) : coverage.named().stream())
                .toList();
        Stream<String> locks = Stream.of(
                        ANYWHERE, targetUuid, logging.logs(Target.SCHEMA) ? ANYWHERE : unmarked(targetUuid))
                .distinct()
                .flatMap(to -> taken.stream().map(database -> "GET_LOCK(" + lock(to, database) + ", 0)"));
        source.records("SELECT " + locks.collect(Collectors.joining(", ")));
    }

    /** @param feeders the servers from which batons have written to the source, as far as is known */
    void refuseUnmarked(SourceLogging source, List<String> feeders, Connection target) throws SQLException {
        boolean marks = source.logs(Target.SCHEMA);
        if (marks && isTaken(unmarked(source.uuid()), target)) {
            throw ring("target");
        }
        boolean fed = !preservesGtids && !feeders.isEmpty();
        if (!marks
                && (isTaken(source.uuid(), target)
                        || (fed && (feeders.contains(targetUuid) || isTaken(ANYWHERE, target))))) {
            throw ring("source");
        }
    }

    /** Reads the source's own baton schema. Channels that wrote only databases which stay behind do not count. */
    <E extends Exception> List<String> feeders(SourceQueries<E> source) throws E {
        String visible = "SELECT TABLE_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'baton'"
                + " AND COLUMN_NAME = 'channel' AND PRIVILEGES LIKE '%select%'";
        if (!source.column(visible).containsAll(List.of("checkpoint", "feed"))) {
            return List.of();
        }
        return source
                .records("SELECT DISTINCT c.source_uuid AS id, f.target_database AS db"
                        + " FROM baton.checkpoint c LEFT JOIN baton.feed f USING (channel)")
                .stream()
                .filter(row -> row.getOrDefault("db", "").isEmpty()
                        || coverage.filter
                                .decideDatabase(row.getOrDefault("db", ""))
                                .applies())
                .map(row -> row.getOrDefault("id", ""))
                .toList();
    }

    /** Whether a baton takes something from the target that this channel writes there. */
    private boolean isTaken(String to, Connection target) throws SQLException {
        Set<String> written = isOpen()
                ? Set.of(SOME)
                : Stream.concat(Stream.of(ALL), coverage.named().stream().flatMap(this::destinationsOf))
                        .collect(Collectors.toSet());
        String used = written.stream()
                .map(database -> "IS_USED_LOCK(" + lock(to, database) + ")")
                .collect(Collectors.joining(", "));
        return Queries.exists(target, "SELECT 1 FROM DUAL WHERE COALESCE(" + used + ") IS NOT NULL");
    }

    private Stream<String> destinationsOf(String database) {
        return Stream.concat(
                Stream.of(coverage.filter.rules().rewrite(database)),
                coverage.filter.rules().routing().routedDatabasesOf(database).stream());
    }

    private boolean isOpen() {
        return coverage.named().stream().anyMatch(database -> database.contains(LogCoverage.ANY));
    }

    private static String unmarked(String to) {
        return "unmarked " + to;
    }

    private static String lock(String to, String database) {
        return "CONCAT('baton.takes.', LEFT(SHA2(" + Sql.text(to + " " + database.toLowerCase(Locale.ROOT))
                + ", 256), 40))";
    }

    private static StopException ring(String role) {
        return new StopException(
                "Batons form a ring here, but binlog-do-db or binlog-ignore-db keeps the baton schema out of the "
                        + role + "'s binlog, so each change would circle for ever.",
                "Restart the " + role + " so that it logs the database baton, or run every baton in the ring with"
                        + " --preserve-gtids. If the other channel is gone for good, remove it with baton reset.");
    }
}
