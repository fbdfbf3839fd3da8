package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.Printable;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells a dry run which statements would stop for the sake of other shards. It only reads the target. */
public final class MergeDryRun {
    private static final Set<TableEffects.Effect> GUARDED = Set.of(
            TableEffects.Effect.DML,
            TableEffects.Effect.TRUNCATE,
            TableEffects.Effect.DROP,
            TableEffects.Effect.RENAME,
            TableEffects.Effect.PARTITION,
            TableEffects.Effect.DROP_DATABASE);

    private final ApplierOptions options;
    private final Filter rules;
    private final Target target;
    private final Map<TableName, List<ShardRecord>> feeds = new HashMap<>();

    public MergeDryRun(ApplierOptions options, TableFilter filter, Target target) {
        this.options = options;
        this.rules = filter.rules();
        this.target = target;
    }

    /** Stops where the applier would, unless it found that the shard has no rows. */
    public void check(StatementPlan.Run plan) {
        TableEffects effects = plan.tableEffects();
        if (options.semantics() != Semantics.SAFE
                || plan.kind() == StatementPlan.Kind.TEMPORARY
                || !GUARDED.contains(effects.effect())) {
            return;
        }
        // A dump starts with such drops, which find nothing.
        boolean perhapsIdle = plan.repeatable() && effects.verb().equals("DROP");
        if (effects.effect() == TableEffects.Effect.DROP_DATABASE) {
            String source = rules.fold(effects.firstName().table());
            String database = plan.objects().get(0).name().database();
            boolean shared = plan.changed().stream()
                    .flatMap(table -> feedsOf(table).stream())
                    .anyMatch(feed -> !feed.shard().channel().equals(options.channel())
                            || !feed.source().database().equals(source));
            refuseIf(shared || (!perhapsIdle && rules.mergesInto(database)), database);
        }
        for (int i = 0; i < effects.sources().size(); i++) {
            Shard shard = new Shard(options.channel(), effects.sources().get(i));

            List<ShardRecord> known = feedsOf(effects.targets().get(i));
            boolean shared = rules.routing().merges(shard.table())
                    || known.stream().anyMatch(feed -> !feed.shard().equals(shard));
            boolean hasWritten = ShardRegistry.find(shard, known)
                    .filter(ShardRecord::isActive)
                    .isPresent();
            refuseIf(
                    shared && (hasWritten || !perhapsIdle),
                    effects.targets().get(i).toString());
        }
    }

    private static void refuseIf(boolean shared, String name) {
        if (shared) {
            throw new StopException(
                    "Other shards feed " + Printable.of(name) + " too, and the statement would reach their rows.",
                    "Make the change by hand to this shard's rows, then go on with --in-doubt=applied.");
        }
    }

    private List<ShardRecord> feedsOf(TableName table) {
        return feeds.computeIfAbsent(
                table,
                unused -> TargetErrors.lookUp(
                        target.pool(),
                        "Looking up who feeds " + table,
                        connection -> ShardStore.of(connection, table)));
    }
}
