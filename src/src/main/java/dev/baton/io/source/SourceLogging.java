package dev.baton.io.source;

import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a source leaves out of its binary log. Reading it takes REPLICATION CLIENT.
 *
 * @param upstreams the UUIDs of the servers of which it is a native replica
 * @param databases those that the account sees; read only if something is unlogged
 * @param end of the log, with the GTIDs that the source had executed by then but that its log lacks
 */
public record SourceLogging(
        String uuid,
        boolean ignoresCase,
        boolean logsOnlyRows,
        boolean logsReplicaUpdates,
        List<Unlogged> unlogged,
        List<String> upstreams,
        List<String> databases,
        Position end) {
    private static final int FIRST_WITH_REPLICA_STATUS = 80022;
    private static final int FIRST_WITH_LOG_REPLICA_UPDATES = 80026;

    public static <E extends Exception> SourceLogging read(SourceQueries<E> source, String versionText) throws E {
        return read(source, FormatDescription.parseVersion(versionText));
    }

    static <E extends Exception> SourceLogging read(SourceQueries<E> source, int version) throws E {
        Map<String, String> server = source.records("SELECT @@server_uuid AS id, @@lower_case_table_names AS folds,"
                        + " @@global.binlog_format AS format, IF(@@gtid_mode = 'ON', @@global.gtid_purged, '') AS purged, "
                        + (version >= FIRST_WITH_LOG_REPLICA_UPDATES ? "@@log_replica_updates" : "@@log_slave_updates")
                        + " + 0 AS relays")
                .get(0);
        Map<String, String> log =
                source.records(LogEnd.query(version)).stream().findFirst().orElse(Map.of());
        boolean relays = value(server, "relays").equals("1");
        List<Unlogged> unlogged = new ArrayList<>();
        List<String> only = names(log, "Binlog_Do_DB");
        List<String> ignored = names(log, "Binlog_Ignore_DB");
        if (!only.isEmpty() || !ignored.isEmpty()) {
            unlogged.add(new Unlogged(Unlogged.Cause.BINLOG_FILTER, !only.isEmpty(), only.isEmpty() ? ignored : only));
        }
        List<String> upstreams = new ArrayList<>();
        for (Map<String, String> channel :
                source.records(version >= FIRST_WITH_REPLICA_STATUS ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS")) {
            upstreams.add(channel.getOrDefault("Source_UUID", value(channel, "Master_UUID")));
            if (!relays) {
                unlogged.add(writtenBy(channel));
            }
        }
        return new SourceLogging(
                value(server, "id"),
                !value(server, "folds").equals("0"),
                value(server, "format").equals("ROW"),
                relays,
                unlogged,
                upstreams,
                unlogged.isEmpty() ? List.of() : source.column("SHOW DATABASES"),
                new Position(
                        GtidSet.parse(value(server, "purged")),
                        value(log, "File"),
                        Long.parseLong(log.getOrDefault("Position", "0"))));
    }

    /** The databases that one of the source's own channels may write to, by its filters. */
    private static Unlogged writtenBy(Map<String, String> channel) {
        List<String> only = names(channel, "Replicate_Do_DB");
        List<String> ofTables = Stream.of("Replicate_Do_Table", "Replicate_Wild_Do_Table")
                .flatMap(column -> names(channel, column).stream())
                .map(table -> table.replaceFirst("(?s)\\..*", "").replace("\\_", "_"))
                .toList();
        if (only.isEmpty() && ofTables.stream().noneMatch(name -> name.contains("%"))) {
            only = ofTables;
        }
        return new Unlogged(
                Unlogged.Cause.REPLICA_UPDATES,
                only.isEmpty(),
                only.isEmpty() ? names(channel, "Replicate_Ignore_DB") : only);
    }

    private static String value(Map<String, String> row, String column) {
        return row.getOrDefault(column, "");
    }

    private static List<String> names(Map<String, String> row, String column) {
        return value(row, column).isEmpty()
                ? List.of()
                : List.of(value(row, column).split(",", -1));
    }

    /** For a start at the oldest file: what the source applied as a replica may lie anywhere between its events. */
    public <E extends Exception> void requireWholeLog(SourceQueries<E> source) throws E {
        if (logsReplicaUpdates || end.gtids().isEmpty() || !upstreams.isEmpty()) {
            return;
        }
        GtidSet before = GtidSet.EMPTY;
        for (Map<String, String> event : source.records("SHOW BINLOG EVENTS LIMIT 2")) {
            if (value(event, "Event_type").equals("Previous_gtids")) {
                before = GtidSet.parse(value(event, "Info"));
            }
        }
        requireAllBut(before);
    }

    /** Stops unless the log holds all that the source has executed but these. */
    public void requireAllBut(GtidSet present) {
        GtidSet missing = end.gtids().minus(present);
        if (!missing.isEmpty()) {
            throw LoggingWatch.notInLog(missing);
        }
    }

    public boolean hasBinlogFilter() {
        return unlogged.stream().anyMatch(setting -> setting.cause() == Unlogged.Cause.BINLOG_FILTER);
    }

    /** Whether its clients' changes to the database are logged. */
    public boolean logs(String database) {
        return unlogged.stream()
                .noneMatch(setting ->
                        setting.cause() == Unlogged.Cause.BINLOG_FILTER && setting.covers(database, ignoresCase));
    }
}
