package dev.baton.copy.source;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.copy.scan.HiddenTables;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.copy.target.CopyPlan;
import dev.baton.copy.target.CopyScope;
import dev.baton.copy.target.Refusals;
import dev.baton.copy.target.RowOwnership;
import dev.baton.copy.target.RuleChange;
import dev.baton.copy.target.SchemaObject;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a copy would refuse, without writing to either server. */
public final class CopyCheck {
    private CopyCheck() {}

    /** The part that must hold before a new channel gets a position, which another {@code --start} could not replace. */
    public static void beforeStart(ServerAddress address, ChannelTarget target) throws SQLException {
        try (ProgressLog progress =
                        new ProgressLog("Channel " + target.options().channel());
                LiveSource source = new LiveSource(address)) {
            progress.show(() -> "is looking for rows in the tables to copy");
            CopyScope scope = CopyScope.ofNewChannel(target);
            refuseHiddenTables(source, scope, target.options().filters());
            new RowOwnership(target).refuseForeignRows(new SourceObjects(source, scope).newTables());
        }
    }

    /** All of it, for {@code check}. */
    public static void collect(
            LiveSource source,
            ChannelTarget target,
            boolean isNew,
            Refusals refusals,
            Consumer<String> onOmission,
            ProgressLog progress)
            throws SQLException {
        CopyScope scope = isNew ? CopyScope.ofNewChannel(target) : CopyScope.onRecord(target);
        refusals.collect(null, () -> {
            if (!scope.isSettled()
                    && (isNew
                            || !ruleChange(source, target, target.options().inDoubt())
                                    .copiesNothing())) {
                RemainingWork work = new RemainingWork(source, new SourceObjects(source, scope), List.of(), progress);
                List<SchemaObject> objects =
                        new SchemaReader(source, progress, onOmission).read(work.objects.newObjects);
                plan(source, target, scope, work, objects, refusals, progress)
                        .omissions()
                        .forEach(onOmission);
            }
        });
    }

    static RuleChange ruleChange(LiveSource source, ChannelTarget target, ApplierOptions.InDoubt answer)
            throws SQLException {
        return new RuleChange(target, source, answer, scope -> new SourceObjects(source, scope).tables.keySet());
    }

    static CopyPlan plan(
            LiveSource source,
            ChannelTarget target,
            CopyScope scope,
            RemainingWork work,
            List<SchemaObject> objects,
            Refusals refusals,
            ProgressLog progress)
            throws SQLException {
        CopyPlan plan = new CopyPlan(target, scope, source, progress);
        refusals.collect(
                null,
                () -> hiddenObjects(
                                source, scope, work.objects, target.options().filters())
                        .forEach(plan::omit));
        plan.add(objects, work.newTables(), refusals);
        return plan;
    }

    /** Stops if the copy may miss a table, whose absence nothing would show until its rows change. */
    private static void refuseHiddenTables(LiveSource source, CopyScope scope, FilterRules rules) {
        List<TableName> hidden = source.ask(
                "Reading the account's grants", connection -> HiddenTables.of(connection, rules, scope::isNew));
        if (!hidden.isEmpty()) {
            throw new StopException(
                    ErrorNumber.TABLE_ACCESS_DENIED, HiddenTables.describe(hidden), HiddenTables.REMEDY);
        }
    }

    /**
     * What the source's account cannot see, which the server lists as if there were none, and why. It stops where rows
     * would differ for that.
     */
    private static List<String> hiddenObjects(
            LiveSource source, CopyScope scope, SourceObjects objects, FilterRules rules) {
        refuseHiddenTables(source, scope, rules);
        Grants grants = source.grants();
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
        List<String> hidden = new ArrayList<>();
        note(
                hidden,
                "triggers in %s: the source's account cannot see them without TRIGGER",
                unwatched.stream().map(TableName::database));
        List<String> added =
                objects.databases.stream().filter(scope::isNewDatabase).toList();
        note(
                hidden,
                "events in %s: the source's account cannot see them without EVENT",
                added.stream().filter(name -> !grants.has("EVENT", new TableName(name, ""))));
        if (!grants.hasAny("SHOW_ROUTINE", "SELECT")
                && !(source.version() < 80000 && grants.has("SELECT", new TableName("mysql", "proc")))) {
            note(
                    hidden,
                    "routines in %s: the source's account cannot see them without SHOW_ROUTINE or SELECT on *.*",
                    added.stream());
        }
        return hidden;
    }

    private static void note(List<String> hidden, String what, Stream<String> databases) {
        String names = databases.distinct().collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            hidden.add("any " + what.formatted(names));
        }
    }
}
