package dev.baton.channel.checks;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.filters.FilterRules.Kind;
import dev.baton.io.source.SourceGuard;
import dev.baton.io.source.SourceLogging;
import dev.baton.io.source.Unlogged;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks whether a source logs all that a channel replicates, databases that are still to come included. */
final class LogCoverage {
    /** Stands for the databases that nothing names. No real name can hold it. */
    static final String ANY = "\0";

    private static final Set<String> WITHOUT_DATA = Set.of("information_schema", "performance_schema", "sys");

    final TableFilter filter;

    private final Set<String> named = new LinkedHashSet<>();

    /** @param ignoreCase whether the target does */
    LogCoverage(ApplierOptions options, boolean ignoreCase) {
        filter = TablePlanning.filterOf(options, ignoreCase);
        named.addAll(options.filters().of(Kind.DO_DB));
        options.filters().of(Kind.DO_TABLE).forEach(table -> named.add(databaseOf(table)));
        // An underscore in a database's name is meant as itself. Where it matches more, that database is seen.
        options.filters()
                .of(Kind.WILD_DO_TABLE)
                .forEach(pattern -> named.add(
                        databaseOf(pattern).replaceAll("(?<!\\\\)%", ANY).replaceAll("(?s)\\\\(.)", "$1")));
        // Rules name a rewrite's result, and mean the database that is rewritten.
        List<String> rewritten = options.filters().rewrittenDatabases();
        rewritten.forEach(from -> named.removeIf(
                name -> filter.rules().fold(name).equals(filter.rules().rewrite(from))));
        named.addAll(rewritten);
        named.add(ANY);
    }

    private static String databaseOf(String table) {
        return table.substring(0, table.indexOf('.'));
    }

    /** The source's databases that the rules name and pass. An open set has one with {@link #ANY} in it. */
    List<String> named() {
        return named.stream().filter(this::passes).toList();
    }

    private boolean passes(String database) {
        return !WITHOUT_DATA.contains(database)
                && filter.decideDatabase(database).applies();
    }

    /** @throws StopException if the source leaves out something that is replicated */
    void require(SourceLogging source) {
        for (Unlogged setting : source.unlogged()) {
            boolean foldsRules =
                    source.ignoresCase() || filter.rules().fold("A").equals("a");
            Stream.concat(
                            Stream.concat(source.databases().stream(), setting.databases().stream())
                                    .filter(database -> setting.covers(database, source.ignoresCase())),
                            named.stream().filter(database -> setting.covers(database, foldsRules)))
                    .filter(this::passes)
                    .findFirst()
                    .ifPresent(database -> {
                        throw notLogged(setting, database);
                    });
            if (setting.cause() == Unlogged.Cause.BINLOG_FILTER && !source.logsOnlyRows()) {
                throw new StopException(
                        "The source " + setting.describe() + ", and a binlog_format other than ROW. A statement is then"
                                + " logged by its session's default database, whichever tables it changes.",
                        "Set binlog_format=ROW on the source, or restart it without that option." + SourceGuard.MISSED);
            }
        }
    }

    private static StopException notLogged(Unlogged setting, String database) {
        return new StopException(
                "The source " + setting.describe() + ", so its binlog lacks changes to "
                        + (database.contains(ANY)
                                ? "other databases, present or future, that this channel's filters pass."
                                : "database " + Spelling.shown(database) + ", which this channel replicates."),
                setting.remedy() + SourceGuard.MISSED);
    }
}
