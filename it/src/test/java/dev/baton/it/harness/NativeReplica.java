package dev.baton.it.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Steers MySQL's own replication on a server. */
public record NativeReplica(Server server) {
    /** Why the applier stopped. */
    public record Stop(int errorNumber, String message) {}

    private static final List<String> FILTERS = List.of(
            "do-db", "ignore-db", "do-table", "ignore-table", "wild-do-table", "wild-ignore-table", "rewrite-db");
    private static final List<String> SETTINGS = List.of("replica-type-conversions", "replica-exec-mode");

    /** @param channel a FOR CHANNEL clause, or empty */
    public void pointAt(Server source, String channel) {
        Host.Address address = source.addressForPeers();
        server.run("""
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'root',
                  SOURCE_SSL = 0, GET_SOURCE_PUBLIC_KEY = 1, SOURCE_CONNECT_RETRY = 1, SOURCE_RETRY_COUNT = 600,
                  SOURCE_AUTO_POSITION = %d%s""".formatted(
                        address.host(),
                        address.port(),
                        source.value("SELECT @@gtid_mode").equals("ON") ? 1 : 0,
                        channel));
    }

    /**
     * Points the replica at the start of the source's binary log, without starting it.
     *
     * @param options baton's options, as {@code --name=value}. The filters, type conversions and exec mode among them
     *     are given to the replica, and the others are left out.
     */
    public void configure(Server source, List<String> options) {
        pointAt(source, "");
        List<String> filters = new ArrayList<>();
        for (String filter : FILTERS) {
            List<String> rules = values(options, "replicate-" + filter).stream()
                    .map(rule -> ruleSql(filter, rule))
                    .toList();
            filters.add("REPLICATE_%s = (%s)".formatted(filter.replace('-', '_'), String.join(", ", rules)));
        }
        try (Session session = server.session()) {
            session.execute("CHANGE REPLICATION FILTER " + String.join(", ", filters));
            for (String setting : SETTINGS) {
                for (String value : values(options, setting)) {
                    session.execute(
                            "SET GLOBAL %s = %s".formatted(setting.replace('-', '_'), Session.quoteText(value)));
                }
            }
        }
    }

    /** Does {@link #configure}, and starts replicating. */
    public void follow(Server source, List<String> options) {
        configure(source, options);
        server.run("START REPLICA");
    }

    /** The columns of {@code SHOW REPLICA STATUS}. */
    public Map<String, String> status() {
        return server.records("SHOW REPLICA STATUS").get(0);
    }

    /** Waits until the replica has applied everything up to this position, or has stopped on an error. */
    public Optional<Stop> awaitOrStop(Position end) {
        Await.until("the native replica reaches " + end, () -> {
            Map<String, String> status = status();
            if (status.get("Replica_IO_Running").equals("No")
                    && !status.get("Last_IO_Errno").equals("0")) {
                throw new AssertionError("The native replica cannot fetch: " + status.get("Last_IO_Error"));
            }
            return status.get("Replica_SQL_Running").equals("No") || hasApplied(end, status);
        });
        Map<String, String> status = status();
        return status.get("Replica_SQL_Running").equals("No")
                ? Optional.of(new Stop(Integer.parseInt(status.get("Last_SQL_Errno")), status.get("Last_SQL_Error")))
                : Optional.empty();
    }

    /** Waits until the replica has applied everything up to this position, and fails if it stops. */
    public void await(Position end) {
        awaitOrStop(end).ifPresent(stop -> {
            throw new AssertionError("The native replica stopped: " + stop);
        });
    }

    /** GTIDs come first: with worker threads, the applied file position is updated only now and then. */
    private boolean hasApplied(Position end, Map<String, String> status) {
        if (status.get("Auto_Position").equals("1")) {
            return server.hasExecuted(end.gtids());
        }
        return end.isReachedAt(status.get("Relay_Source_Log_File"), Long.parseLong(status.get("Exec_Source_Log_Pos")));
    }

    private static List<String> values(List<String> options, String name) {
        String prefix = "--" + name + "=";
        return options.stream()
                .filter(option -> option.startsWith(prefix))
                .map(option -> option.substring(prefix.length()))
                .toList();
    }

    private static String ruleSql(String filter, String rule) {
        return switch (filter) {
            case "do-db", "ignore-db" -> Session.quoteName(rule);
            case "do-table", "ignore-table" -> Session.quoteName(rule).replaceFirst("\\.", "`.`");
            case "rewrite-db" -> "(" + Session.quoteName(rule).replaceFirst("->", "`, `") + ")";
            default -> Session.quoteText(rule);
        };
    }
}
