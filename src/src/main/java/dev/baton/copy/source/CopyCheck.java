package dev.baton.copy.source;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.target.CopyPlan;
import dev.baton.copy.target.CopyScope;
import dev.baton.copy.target.Refusals;
import dev.baton.copy.target.RowOwnership;
import dev.baton.copy.target.RuleChange;
import dev.baton.copy.target.SchemaObject;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;

/** Finds what a copy would refuse, without writing to either server. */
public final class CopyCheck {
    private CopyCheck() {}

    /** The part that must hold before a new channel gets a position, which another {@code --start} could not replace. */
    public static void beforeStart(ServerAddress address, ChannelTarget target) throws SQLException {
        try (LiveSource source = new LiveSource(address)) {
            CopyScope scope = CopyScope.ofNewChannel(target);
            HiddenObjects.refuseHiddenTables(source, scope, target.options().filters());
            new RowOwnership(target).refuseForeignRows(new SourceObjects(source, scope).newTables());
        }
    }

    /** All of it, for {@code check}. Returns which tables would be copied. */
    public static Predicate<TableName> collect(
            LiveSource source, ChannelTarget target, boolean isNew, Refusals refusals) throws SQLException {
        CopyScope scope = isNew ? CopyScope.ofNewChannel(target) : CopyScope.onRecord(target);
        refusals.collect(null, () -> {
            if (!scope.isSettled()
                    && (isNew
                            || !ruleChange(source, target, target.options().inDoubt())
                                    .copiesNothing())) {
                RemainingWork work = new RemainingWork(source, new SourceObjects(source, scope), List.of());
                List<SchemaObject> objects = new SchemaReader(source, omitted -> {})
                        .read(work.objects().newObjects());
                plan(source, target, scope, work, objects, refusals);
            }
        });
        return scope::isNew;
    }

    static RuleChange ruleChange(LiveSource source, ChannelTarget target, ApplierOptions.InDoubt answer)
            throws SQLException {
        return new RuleChange(
                target,
                source,
                answer,
                scope -> new SourceObjects(source, scope).tables().keySet());
    }

    static CopyPlan plan(
            LiveSource source,
            ChannelTarget target,
            CopyScope scope,
            RemainingWork work,
            List<SchemaObject> objects,
            Refusals refusals)
            throws SQLException {
        CopyPlan plan = new CopyPlan(target, scope, source);
        refusals.collect(
                null,
                () -> HiddenObjects.of(
                                source, scope, work.objects(), target.options().filters())
                        .forEach(plan::omit));
        plan.add(objects, work.newTables(), refusals);
        return plan;
    }
}
