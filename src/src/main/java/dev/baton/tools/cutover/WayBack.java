package dev.baton.tools.cutover;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.tls.Tls;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.config.Urls;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.filters.Filter;
import dev.baton.filters.Shell;
import dev.baton.filters.TableName;
import dev.baton.io.source.LogEnd;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The command that brings the application's new writes from the target to a former source. */
final class WayBack {
    private WayBack() {}

    /** The end of the target's log as a value of {@code --start}, or empty if it has no log. */
    static String start(CutoverChannel channel) throws SQLException {
        return channel.askTarget(connection -> {
            boolean gtids = Queries.strings(connection, "SELECT @@gtid_mode").contains("ON");
            String query = LogEnd.query(channel.target.facts().version());
            try {
                Position end = LogEnd.read(new RawQuery(connection).run(query).get(0), gtids);
                return end == null ? "" : gtids ? "gtids:" + end.gtids() : end.file() + ":" + end.offset();
            } catch (SQLException e) {
                CutoverChannel.throwUnlessDenied(e);
                return gtids ? "gtids:" + channel.target.executedGtids() : "";
            }
        });
    }

    /** @param all the channels to its target */
    static String describe(CutoverChannel channel, List<CutoverChannel> all, String start) {
        List<TableName> tables = channel.tables();
        Set<TableName> own = tables.stream().map(channel.filter::destinationOf).collect(Collectors.toSet());
        Set<TableName> others = new HashSet<>();
        all.stream()
                .filter(other -> !other.equals(channel))
                .forEach(other -> other.tables().forEach(table -> others.add(other.filter.destinationOf(table))));
        boolean merged = own.size() < tables.size()
                || !Collections.disjoint(own, others)
                || tables.stream()
                        .anyMatch(table -> channel.filter.rules().routing().routeOf(table) != null);
        String obstacle = merged ? "its tables are routed or merged" : obstacle(channel, tables, start);
        if (obstacle != null) {
            return "Channel " + channel + " has no way back: " + obstacle + ".";
        }
        List<String> words = new ArrayList<>(List.of("baton", "run"));
        addServer(words, "--source", channel + "=", channel.apply.target());
        addServer(words, "--target", "", channel.source.address());
        words.add("--relay-dir="
                + requireNonNull(channel.plan.relayDir()).toAbsolutePath().normalize() + "-back");
        words.add("--start=" + start);
        addFilters(words, channel, tables, others);
        return "The way back for channel " + channel + ", once its source has super_read_only off and read_only on:\n  "
                + words.stream().map(Shell::quoteIfNeeded).collect(Collectors.joining(" "));
    }

    private static @Nullable String obstacle(CutoverChannel channel, List<TableName> tables, String start) {
        ApplierOptions options = channel.apply.options();
        Set<String> databases = tables.stream().map(TableName::database).collect(Collectors.toSet());
        if (start.isEmpty()) {
            return "the target's binary log is off, or baton's account there lacks REPLICATION CLIENT";
        } else if (channel.source.version() < 80000) {
            return "baton writes only to MySQL 8.0 and later";
        } else if (tables.isEmpty()) {
            return "it replicates no table";
        } else if (databases.stream()
                        .map(channel.filter.rules()::rewrite)
                        .distinct()
                        .count()
                < databases.size()) {
            return "its databases are merged";
        }
        boolean narrowed = !options.columnRules().isEmpty()
                || !options.rowRules().keeps().isEmpty()
                || !options.rowRules().ignores().isEmpty();
        return narrowed ? "the target has only some of the source's rows or values" : null;
    }

    private static void addServer(List<String> words, String option, String prefix, ServerAddress server) {
        words.add(option + "=" + prefix + Urls.format(server.withPassword("")));
        Tls tls = server.tls();
        UnaryOperator<String> swapped = name -> name.replaceFirst("^--(source|target)", option);
        if (tls.chosenMode() != null) {
            words.add(swapped.apply(tls.modeOption()) + "=" + tls.chosenMode());
        }
        new TreeMap<>(tls.files()).forEach((pem, file) -> words.add(swapped.apply(tls.option(pem)) + "=" + file));
    }

    /** Whole databases, so that new tables follow, unless the target shares them or has only some of their tables. */
    private static void addFilters(
            List<String> words, CutoverChannel channel, List<TableName> tables, Set<TableName> others) {
        String prefix = "=" + channel + ":";
        Filter rules = channel.filter.rules();
        Set<String> databases = tables.stream().map(TableName::database).collect(Collectors.toCollection(TreeSet::new));
        Set<String> shared = others.stream().map(TableName::database).collect(Collectors.toSet());
        for (String database : databases) {
            if (!rules.rewrite(database).equals(database)) {
                words.add("--replicate-rewrite-db" + prefix + rules.rewrite(database) + "->" + database);
            }
            words.add("--replicate-do-db" + prefix + database);
        }
        if (databases.stream().map(rules::rewrite).anyMatch(shared::contains)
                || channel.askSource("Listing the tables", ScannedServer::tables).stream()
                        .anyMatch(table -> databases.contains(table.database()) && !channel.replicates(table))) {
            tables.forEach(table -> words.add("--replicate-do-table" + prefix + table));
        }
    }
}
