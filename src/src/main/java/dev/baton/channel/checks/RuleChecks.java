package dev.baton.channel.checks;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.write.checkpoint.MatchedRules;
import dev.baton.channel.catalog.RelayCatalog;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.filters.Shell;
import dev.baton.filters.TableName;
import dev.baton.io.source.Start;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds rules on columns and rows that match nothing. A misspelt one would let through what was to stay behind. It
 * looks at all channels together, since a rule that they share need match in only one.
 */
public final class RuleChecks {
    private static final Logger LOG = LoggerFactory.getLogger(RuleChecks.class);

    /**
     * @param source null if baton has only its log
     * @param expected the values of {@code --expect-table}
     */
    public record Channel(
            ApplierOptions options,
            List<String> expected,
            ServerAddress target,
            @Nullable ServerAddress source,
            @Nullable Start start,
            @Nullable Supplier<EventLog> log,
            @Nullable Path relayFolder) {}

    /** @param reached whether its servers answered */
    private record Examined(Channel channel, KnownTables tables, boolean reached) {}

    private final List<Examined> examined = new ArrayList<>();
    private final Set<NamedRule> matched = new HashSet<>();

    public RuleChecks(List<Channel> channels) {
        channels.forEach(this::examine);
    }

    private void examine(Channel channel) {
        List<NamedRule> open = new ArrayList<>(NamedRule.of(channel.options()));
        open.stream().filter(rule -> isExpected(rule, channel)).forEach(matched::add);
        open.removeAll(matched);
        if (open.isEmpty()) {
            return;
        }
        KnownTables tables = new KnownTables(channel.options(), true);
        boolean reached;
        try (Connection target = channel.target().connectWithTimeout()) {
            MatchedRules earlier = new MatchedRules(target, channel.options().channel());
            open.stream().filter(rule -> earlier.contains(rule.key())).forEach(matched::add);
            open.removeAll(matched);
            if (open.isEmpty()) {
                return;
            }
            tables = new KnownTables(
                    channel.options(),
                    !Queries.strings(target, "SELECT @@lower_case_table_names").contains("0"));
            Visibility visibility = readSource(channel, tables);
            reached = visibility != Visibility.NONE;
            if (visibility != Visibility.WHOLE) {
                tables.readTarget(target);
            }
            readLog(channel, tables, open);
        } catch (SQLException e) {
            LOG.debug("The stage that needs the target says what is wrong with it", e);
            readSource(channel, tables);
            reached = false;
        }
        open.stream().filter(tables::mayMatch).forEach(matched::add);
        examined.add(new Examined(channel, tables, reached));
    }

    private static boolean isExpected(NamedRule rule, Channel channel) {
        return channel.expected().stream().anyMatch(name -> {
            String[] parts = name.split("\\.", 2);
            return name.equals(rule.tables()) || rule.tableTest(false).test(new TableName(parts[0], parts[1]));
        });
    }

    /** How much of a source's tables baton sees. */
    private enum Visibility {
        NONE,
        PART,
        WHOLE
    }

    private static Visibility readSource(Channel channel, KnownTables tables) {
        ServerAddress address = channel.source();
        if (address == null) {
            if (channel.relayFolder() != null) {
                RelayCatalog.readingsIn(channel.relayFolder()).forEach(reading -> tables.readCatalog(reading.schema()));
            }
            return Visibility.PART;
        }
        try (Connection source = address.connectWithTimeout()) {
            tables.readSource(source);
            return ServerFacts.read("source", source).lacks("SELECT") ? Visibility.PART : Visibility.WHOLE;
        } catch (SQLException | StopException e) {
            LOG.debug("The stage that needs the source says what is wrong with it", e);
            return Visibility.NONE;
        }
    }

    private static void readLog(Channel channel, KnownTables tables, List<NamedRule> open) {
        Supplier<EventLog> log = channel.log();
        ServerAddress source = channel.source();
        Start start = channel.start();
        boolean startsInThePast = start != null && !(start instanceof Start.Copy || start instanceof Start.Latest);
        List<NamedRule> unsure =
                open.stream().filter(rule -> !tables.surelyMatches(rule)).toList();
        try {
            if (log != null && !unsure.isEmpty()) {
                tables.readLog(log.get(), unsure);
            } else if (source != null && startsInThePast && !unsure.stream().allMatch(tables::mayMatch)) {
                tables.readPast(source, start instanceof Start.At at ? at.file() : "", unsure);
            }
        } catch (IOException | StopException e) {
            LOG.debug("The stage that reads the log says what is wrong with it", e);
        }
    }

    /** Without an answer from a server, a rule is refused only if it is close to a name that is known. */
    public List<Finding> findings(String channel) {
        List<Finding> findings = new ArrayList<>();
        for (Examined one : examined) {
            if (one.channel.options().channel().equals(channel)) {
                NamedRule.of(one.channel.options()).stream()
                        .filter(rule -> !matched.contains(rule))
                        .map(this::unmatched)
                        .distinct()
                        .forEach(findings::add);
            }
        }
        return findings;
    }

    private Finding unmatched(NamedRule rule) {
        List<Examined> sharing = examined.stream()
                .filter(one -> NamedRule.of(one.channel.options()).contains(rule))
                .toList();
        List<TableName> tables =
                sharing.stream().flatMap(one -> one.tables.matching(rule)).toList();
        List<String> names = sharing.stream()
                .flatMap(one -> tables.isEmpty()
                        ? one.tables.names().stream().map(TableName::toString)
                        : one.tables.matching(rule).flatMap(table -> one.tables.columnsOf(table).stream()))
                .toList();
        String suggestion = Spelling.suggestion(tables.isEmpty() ? rule.tables() : rule.column(), names);
        boolean sure = !suggestion.isEmpty() || sharing.stream().allMatch(Examined::reached);
        String expect = "--expect-table=" + Shell.quoteIfNeeded(rule.tables());
        return new Finding(
                sure ? Level.FATAL : Level.WARNING,
                Topic.TABLE,
                rule.shown() + lack(rule, tables) + suggestion,
                tables.isEmpty()
                        ? "Check its spelling and case. It takes the source's names, before any rewrite or route."
                                + " If the table is still to come, or hidden from baton, add " + expect + "."
                        : "Check its spelling. If the column is still to come, add " + expect + ".");
    }

    private static String lack(NamedRule rule, List<TableName> tables) {
        if (tables.isEmpty()) {
            return " matches no table of the source that baton can see.";
        }
        return rule.hasColumnPattern()
                ? " matches no column of " + ServerFacts.some(tables) + "."
                : (rule.option().equals("--keep-rows") ? " tests column " : " lists column ")
                        + Spelling.shownIfOdd(rule.column()) + " of " + ServerFacts.some(tables)
                        + ", which does not exist.";
    }

    /** Stops at a rule of these channels that matches nothing. */
    public void require(Collection<String> channels) {
        Finding.requireNoneFatal(
                channels.stream()
                        .flatMap(channel -> findings(channel).stream())
                        .distinct()
                        .toList(),
                "");
    }

    /** Notes on the target that the channel starts with its rules. */
    public static void remember(ServerAddress address, ApplierOptions options) {
        List<String> rules = NamedRule.of(options).stream().map(NamedRule::key).toList();
        if (rules.isEmpty()) {
            return;
        }
        try (Target target = new Target(address, null)) {
            MatchedRules earlier;
            try (Connection connection = target.pool().getConnection()) {
                earlier = new MatchedRules(connection, options.channel());
            }
            earlier.add(target, rules);
        } catch (SQLException e) {
            LOG.warn(
                    "Channel {} could not note its rules on the target, so they must match at its next start too: {}",
                    options.channel(),
                    TargetErrors.reason(e));
        }
    }
}
