package dev.baton.snapshot;

import dev.baton.applier.copy.Scope;
import dev.baton.applier.target.Grants;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells from the source account's grants what it cannot see. The server lists such objects as if there were none. */
final class BlindSpots {
    /** No account has rights on this database by name, and no filter names it. */
    private static final String ANY_OTHER = "\0";

    private BlindSpots() {}

    /** Each as what is left out, a colon, and why. */
    static List<String> of(LiveSource source, Scope scope, Inventory inventory, FilterRules rules) {
        Grants grants = source.ask("Reading the account's grants", Grants::new);
        List<String> spots = new ArrayList<>();
        if (!grants.hasAny("SELECT")) {
            Set<String> databases = new TreeSet<>(inventory.databases());
            databases.addAll(rules.of(FilterRules.Kind.DO_DB).stream()
                    .filter(scope::wantsDatabase)
                    .toList());
            if (scope.wantsDatabase(ANY_OTHER)
                    || !rules.of(FilterRules.Kind.WILD_DO_TABLE).isEmpty()) {
                spots.add("any database that the source's account cannot see: it lacks SELECT on *.*");
            }
            note(
                    spots,
                    "tables of %s that the source's account cannot see: it lacks SELECT on the whole database",
                    databases.stream().filter(name -> !grants.has("SELECT", new TableName(name, ""))));
        }
        note(
                spots,
                "triggers in %s: the source's account cannot see them without TRIGGER",
                inventory.newTables().stream()
                        .filter(table -> !grants.has("TRIGGER", table))
                        .map(TableName::database));
        List<String> added =
                inventory.databases().stream().filter(scope::isNewDatabase).toList();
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
