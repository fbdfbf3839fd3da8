package dev.baton.copy.source;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.copy.scan.HiddenTables;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.target.CopyScope;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells from the source account's grants what it cannot see. The server lists such objects as if there were none. */
final class HiddenObjects {

    private HiddenObjects() {}

    /** Stops if the copy may miss a table, whose absence nothing would show until its rows change. */
    static void refuseHiddenTables(LiveSource source, CopyScope scope, FilterRules rules) {
        List<TableName> hidden = source.ask(
                "Reading the account's grants", connection -> HiddenTables.of(connection, rules, scope::isNew));
        if (!hidden.isEmpty()) {
            throw new StopException(
                    ErrorNumber.TABLE_ACCESS_DENIED, HiddenTables.describe(hidden), HiddenTables.REMEDY);
        }
    }

    /** Each as what is left out, a colon, and why. It stops where rows would differ for that. */
    static List<String> of(LiveSource source, CopyScope scope, SourceObjects objects, FilterRules rules) {
        refuseHiddenTables(source, scope, rules);
        Grants grants = source.ask("Reading the account's grants", Grants::new);
        List<TableName> unwatched = objects.newTables().stream()
                .filter(table -> !grants.has("TRIGGER", table))
                .toList();
        if (!unwatched.isEmpty() && !source.logsOnlyRows()) {
            throw new StopException(
                    ErrorNumber.TABLE_ACCESS_DENIED,
                    "The source logs statements, which need its triggers on the target, and its account cannot see those of "
                            + unwatched.get(0) + ".",
                    "Grant it TRIGGER on the copied databases, or set binlog_format=ROW on the source.");
        }
        List<String> spots = new ArrayList<>();
        note(
                spots,
                "triggers in %s: the source's account cannot see them without TRIGGER",
                unwatched.stream().map(TableName::database));
        List<String> added =
                objects.databases().stream().filter(scope::isNewDatabase).toList();
        note(
                spots,
                "events in %s: the source's account cannot see them without EVENT",
                added.stream().filter(name -> !grants.has("EVENT", new TableName(name, ""))));
        if (!grants.hasAny("SHOW_ROUTINE", "SELECT")
                && !(source.version() < 80000 && grants.has("SELECT", new TableName("mysql", "proc")))) {
            note(
                    spots,
                    "routines in %s: the source's account cannot see them without SHOW_ROUTINE or SELECT on *.*",
                    added.stream());
        }
        return spots;
    }

    private static void note(List<String> spots, String what, Stream<String> databases) {
        String names = databases.distinct().collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            spots.add("any " + what.formatted(names));
        }
    }
}
