package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at what changed rules want copied before anything is applied under them, so the former ones can still go on. */
public final class RuleChange {
    private static final Logger LOG = LoggerFactory.getLogger(RuleChange.class);

    private final ChannelTarget channelTarget;
    private final Checkpoint owned;
    private final SourceTables source;
    private final CopyStore store;
    private final RowOwnership rowOwnership;

    /** @param owned the checkpoint as this process took it over */
    public RuleChange(ChannelTarget channelTarget, Checkpoint owned, SourceTables source) {
        this.channelTarget = channelTarget;
        this.owned = owned;
        this.source = source;
        store = new CopyStore(channelTarget.options().channel());
        rowOwnership = new RowOwnership(channelTarget);
    }

    /**
     * Stops if they want a copy into a table that has rows.
     *
     * @param tablesIn lists the source's tables that a scope wants
     */
    public void review(ApplierOptions.InDoubt answer, Function<CopyScope, Collection<TableName>> tablesIn)
            throws SQLException {
        ApplierOptions options = channelTarget.options();
        RuleHistory history =
                requireNonNull(store.rules(channelTarget.writerConnections().main()));
        CopyScope scope = CopyScope.of(options, channelTarget.target(), history);
        if (scope.isFirst() || scope.isSettled() || history.all().contains(CopyRules.of(options))) {
            return;
        }
        Collection<TableName> wanted = tablesIn.apply(scope);
        List<TableName> added = wanted.stream().filter(scope::isNew).toList();
        List<TableName> occupied = rowOwnership.occupied(added);
        if (occupied.isEmpty()) {
            prepareChildren(scope, wanted, added);
        } else if (answer == ApplierOptions.InDoubt.APPLIED) {
            LOG.info(
                    "Channel {} does not copy {}: --in-doubt=applied says that the target is right",
                    options.channel(),
                    Printable.of(added.toString()));
            CopyNeeds.noteRules(channelTarget, owned);
        } else {
            throw new StopException(
                    "The filters, routes or rules on rows and columns have changed for "
                            + Printable.of(occupied.toString())
                            + ", so the rows that the target holds for that may be wrong, and baton never overwrites rows.",
                    "Go back to the former options, or have it copied again: "
                            + rowOwnership.wayToVacate(occupied.get(0))
                            + " If the target is right already for every table that the change concerns, go on with"
                            + " --in-doubt=applied, which copies nothing.");
        }
    }

    /** Tables that refer to an added one go on with their foreign keys unchecked, and so get no cascade from the target. */
    private void prepareChildren(CopyScope scope, Collection<TableName> wanted, List<TableName> added)
            throws SQLException {
        Map<TableName, List<ForeignKey>> below = keysBelow(scope, wanted, added);
        List<ForeignKey> keys = below.values().stream().flatMap(List::stream).toList();
        boolean missesCascades =
                !source.logsCascades() && keys.stream().anyMatch(key -> key.cascadesDelete() || key.cascadesUpdate());
        List<TableName> again = new ArrayList<>(missesCascades ? below.keySet() : List.of());
        List<TableName> occupied = rowOwnership.occupied(again);
        if (!occupied.isEmpty()) {
            throw new StopException(
                    Printable.of(occupied + " would miss the cascades from " + added)
                            + " during that copy, since the source does not log them.",
                    "Have each copied again too: " + rowOwnership.wayToVacate(occupied.get(0)));
        }
        Set<TableName> parents = keys.stream().map(ForeignKey::parent).collect(Collectors.toSet());
        added.stream().filter(table -> parents.contains(scope.target(table))).forEach(again::add);
        if (!again.isEmpty()) {
            store.createTables(channelTarget.writerConnections().main());
            new CopyCommitter(channelTarget.options().channel(), owned, 0)
                    .commit(channelTarget.writerConnections().main(), writerConnection -> {
                        for (TableName table : again) {
                            store.put(writerConnection, TableCopy.of(table, TableCopy.State.COPYING, ""));
                        }
                    });
        }
    }

    /** The source's other tables that descend from the added ones, with the target's keys by which they do. */
    private Map<TableName, List<ForeignKey>> keysBelow(
            CopyScope scope, Collection<TableName> wanted, List<TableName> added) throws SQLException {
        Catalog catalog =
                new TablePlanning(channelTarget.options(), channelTarget.target(), channelTarget.charsets()).catalog();
        Set<TableName> parents = added.stream().map(scope::target).collect(Collectors.toCollection(HashSet::new));
        Map<TableName, List<ForeignKey>> below = new LinkedHashMap<>();
        for (boolean grew = !added.isEmpty(); grew; ) {
            grew = false;
            for (TableName table : wanted) {
                TableDefinition own = scope.isNew(table) ? null : catalog.find(scope.target(table));
                List<ForeignKey> keys = own == null
                        ? List.of()
                        : own.foreignKeys().stream()
                                .filter(key -> key.child().equals(own.name()) && parents.contains(key.parent()))
                                .toList();
                if (!keys.isEmpty()) {
                    below.put(table, keys);
                    grew |= parents.add(scope.target(table));
                }
            }
        }
        return below;
    }
}
