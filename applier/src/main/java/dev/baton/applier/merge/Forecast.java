package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.select.TableFilter;
import dev.baton.applier.statement.Gist;
import dev.baton.applier.statement.StatementPlan;
import dev.baton.applier.target.Target;
import dev.baton.applier.target.TargetErrors;
import dev.baton.applier.text.Printable;
import dev.baton.applier.types.Semantics;
import dev.baton.filters.Filter;
import dev.baton.filters.Route;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells a dry run which statements would stop for the sake of other shards. It only reads the target. */
public final class Forecast {
    private static final Set<Gist.Effect> GUARDED = Set.of(
            Gist.Effect.DML,
            Gist.Effect.TRUNCATE,
            Gist.Effect.DROP,
            Gist.Effect.RENAME,
            Gist.Effect.PARTITION,
            Gist.Effect.DROP_DATABASE);

    private final ApplierOptions options;
    private final Filter rules;
    private final Target target;
    private final Map<TableName, List<Feed>> feeds = new HashMap<>();

    public Forecast(ApplierOptions options, TableFilter filter, Target target) {
        this.options = options;
        this.rules = filter.rules();
        this.target = target;
    }

    /** Stops where the applier would, unless it found that the shard has no rows. */
    public void check(StatementPlan.Run plan) {
        Gist gist = plan.gist();
        if (options.semantics() != Semantics.SAFE
                || plan.kind() == StatementPlan.Kind.TEMPORARY
                || !GUARDED.contains(gist.effect())) {
            return;
        }
        // A dump starts with such drops, which find nothing.
        boolean perhapsIdle = plan.repeatable() && gist.verb().equals("DROP");
        if (gist.effect() == Gist.Effect.DROP_DATABASE) {
            String source = rules.fold(gist.firstName().table());
            String database = plan.objects().get(0).name().database();
            boolean shared = plan.changed().stream()
                    .flatMap(table -> feedsOf(table).stream())
                    .anyMatch(feed -> !feed.shard().channel().equals(options.channel())
                            || !feed.shard().table().database().equals(source));
            refuseIf(shared || (!perhapsIdle && rules.mergesInto(database)), database);
        }
        for (int i = 0; i < gist.sources().size(); i++) {
            Shard shard = new Shard(options.channel(), gist.sources().get(i));
            Route route = rules.routing().routeOf(shard.table());
            List<Feed> known = feedsOf(gist.targets().get(i));
            boolean shared = (route != null && route.merges())
                    || known.stream().anyMatch(feed -> !feed.shard().equals(shard));
            boolean hasWritten =
                    Register.find(shard, known).filter(Feed::isActive).isPresent();
            refuseIf(
                    shared && (hasWritten || !perhapsIdle),
                    gist.targets().get(i).toString());
        }
    }

    private static void refuseIf(boolean shared, String name) {
        if (shared) {
            throw new StopException(
                    "Other shards feed " + Printable.of(name) + " too, and the statement would reach their rows.",
                    "Make the change by hand to this shard's rows, then go on with --in-doubt=applied.");
        }
    }

    private List<Feed> feedsOf(TableName table) {
        return feeds.computeIfAbsent(table, unused -> {
            try (Connection connection = target.pool().getConnection()) {
                return Feeds.of(connection, table);
            } catch (SQLException e) {
                throw TargetErrors.stop("Looking up who feeds " + table, e);
            }
        });
    }
}
