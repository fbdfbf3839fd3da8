package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.copy.scan.LiveSource;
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
    private final LiveSource source;
    private final RowOwnership ownership;
    private final List<TableName> skipped = new ArrayList<>();
    private final List<TableName> again = new ArrayList<>();

    /**
     * Stops if they want a copy into a table that has rows. It only reads.
     *
     * @param tablesIn lists the source's tables that a scope wants
     */
    public RuleChange(
            ChannelTarget channelTarget,
            LiveSource source,
            ApplierOptions.InDoubt answer,
            Function<CopyScope, Collection<TableName>> tablesIn)
            throws SQLException {
        this.channelTarget = channelTarget;
        this.source = source;
        ownership = new RowOwnership(channelTarget);
        RuleHistory history = requireNonNull(CopyNeeds.storeOf(channelTarget).rules());
        CopyScope scope = CopyScope.of(channelTarget.options(), channelTarget.target(), history);
        if (scope.isFirst() || scope.isSettled() || history.all().contains(CopyRules.of(channelTarget.options()))) {
            return;
        }
        Collection<TableName> wanted = tablesIn.apply(scope);
        List<TableName> added = wanted.stream().filter(scope::isNew).toList();
        List<TableName> occupied = ownership.occupied(added);
        if (occupied.isEmpty()) {
            findChildren(scope, wanted, added);
        } else if (answer == ApplierOptions.InDoubt.APPLIED) {
            skipped.addAll(added);
        } else {
            throw new StopException(
                    "The filters, routes or rules on rows and columns have changed for "
                            + Printable.of(occupied.toString())
                            + ", so the rows that the target holds for that may be wrong, and baton never overwrites rows.",
                    "Go back to the former options, or have it copied again: "
                            + ownership.howToEmpty(occupied.get(0))
                            + " If the target is right already for every table that the change concerns, go on with"
                            + " --in-doubt=applied, which copies nothing.");
        }
    }

    /** Whether the operator has said that nothing needs copying. */
    public boolean copiesNothing() {
        return !skipped.isEmpty();
    }

    /** Puts the outcome on record. */
    public void commit(Checkpoint owned) throws SQLException {
        if (copiesNothing()) {
            LOG.info(
                    "Channel {} does not copy {}: --in-doubt=applied says that the target is right",
                    channelTarget.options().channel(),
                    Printable.of(skipped.toString()));
            CopyNeeds.noteRules(channelTarget, owned);
        } else if (!again.isEmpty()) {
            CopyCommitter committer = new CopyCommitter(channelTarget, owned);
            committer.store.createTables();
            committer.commit(() -> {
                for (TableName table : again) {
                    committer.store.put(TableCopy.of(table, TableCopy.State.COPYING, ""));
                }
            });
        }
    }

    /** Tables that refer to an added one go on with their foreign keys unchecked, and so get no cascade from the target. */
    private void findChildren(CopyScope scope, Collection<TableName> wanted, List<TableName> added)
            throws SQLException {
        Map<TableName, List<ForeignKey>> below = keysBelow(scope, wanted, added);
        List<ForeignKey> keys = below.values().stream().flatMap(List::stream).toList();
        boolean missesCascades =
                !source.logsCascades() && keys.stream().anyMatch(key -> key.cascadesDelete() || key.cascadesUpdate());
        again.addAll(missesCascades ? below.keySet() : List.of());
        List<TableName> occupied = ownership.occupied(again);
        if (!occupied.isEmpty()) {
            throw new StopException(
                    Printable.of(occupied + " would miss the cascades from " + added)
                            + " during that copy, since the source does not log them.",
                    "Have each copied again too: " + ownership.howToEmpty(occupied.get(0)));
        }
        Set<TableName> parents = keys.stream().map(ForeignKey::parent).collect(Collectors.toSet());
        added.stream().filter(table -> parents.contains(scope.target(table))).forEach(again::add);
    }

    /** The source's other tables that descend from the added ones, with the target's keys by which they do. */
    private Map<TableName, List<ForeignKey>> keysBelow(
            CopyScope scope, Collection<TableName> wanted, List<TableName> added) throws SQLException {
        Catalog catalog = channelTarget.newPlanning().catalog();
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
