package dev.baton.applier.copy;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.checkpoint.Checkpoint;
import dev.baton.applier.commit.Destination;
import dev.baton.applier.commit.Lanes;
import dev.baton.applier.error.StopException;
import dev.baton.applier.lane.Lane;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.target.Deadlocks;
import dev.baton.applier.target.Target;
import dev.baton.applier.text.Printable;
import dev.baton.applier.types.Semantics;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/** Tells from the target's record and a channel's options whether it needs a copy, and keeps the options on record. */
public final class CopyNeeds {
    /** What a channel needs before it applies its log. */
    public enum Need {
        NOTHING,
        /** A note that its rules have narrowed. */
        NOTE,
        /** Its rules may want what the target lacks, and no copy of that has begun. */
        WIDENING,
        /** The rest of a copy. */
        COPY;

        public boolean readsSource() {
            return this == WIDENING || this == COPY;
        }
    }

    private CopyNeeds() {}

    /** For a channel that has no checkpoint yet. A native replica takes any change of its filters without a word. */
    public static void startChannel(Destination destination, boolean copies) throws SQLException {
        ApplierOptions options = destination.options();
        RuleHistory rules = options.semantics() == Semantics.SAFE ? RuleHistory.of(options) : null;
        CopyStore store = new CopyStore(options.channel());
        Deadlocks.outlast(() -> store.startChannel(destination.lanes().main(), copies ? RuleHistory.NONE : rules));
    }

    /** Whether a known channel would go on with a copy. It only reads. */
    public static boolean isDue(ApplierOptions options, Target target) throws SQLException {
        try (Lanes lanes = new Lanes(target, new Lane.Style(false, false))) {
            return of(options, lanes.main()).readsSource();
        }
    }

    public static Need of(Destination destination) throws SQLException {
        return of(destination.options(), destination.lanes().main());
    }

    private static Need of(ApplierOptions options, Lane lane) throws SQLException {
        CopyStore store = new CopyStore(options.channel());
        RuleHistory history = store.rules(lane);
        Rules rules = Rules.of(options);
        if (history == null) {
            return Need.NOTHING;
        } else if (history.all().isEmpty() || store.hasWork(lane)) {
            return Need.COPY;
        } else if (!history.covers(rules)) {
            return history.all().contains(rules) ? Need.COPY : Need.WIDENING;
        }
        return history.equals(RuleHistory.of(options)) ? Need.NOTHING : Need.NOTE;
    }

    /** Which of the source's tables are part of a copy that the channel has not finished. It only reads. */
    public static Predicate<TableName> unfinished(String channel, ApplierOptions options, Target target)
            throws SQLException {
        try (Lanes lanes = new Lanes(target, new Lane.Style(false, false))) {
            CopyStore store = new CopyStore(channel);
            RuleHistory history = store.rules(lanes.main());
            if (history == null) {
                return table -> false;
            }
            Set<TableName> begun = new HashSet<>();
            if (store.hasWork(lanes.main())) {
                store.tables(lanes.main()).forEach(table -> begun.add(table.name()));
            }
            Scope scope = Scope.of(options, target, history);
            return table -> begun.contains(table) || (history.all().size() != 1 && scope.isNew(table));
        }
    }

    /** From here on the target counts as having followed the channel's present rules, and no others. */
    public static void noteRules(Destination destination, Checkpoint owned) throws SQLException {
        ApplierOptions options = destination.options();
        new Fence(options.channel(), owned, 0)
                .commit(
                        destination.lanes().main(),
                        lane -> new CopyStore(options.channel()).setRules(lane, RuleHistory.of(options)));
    }

    /**
     * Stops if changed rules want a copy into a table that has rows. Nothing has been applied under them yet, so the
     * former ones can still go on.
     *
     * @param tablesIn lists the source's tables that are new to a scope
     */
    public static void reviewRules(
            Destination destination,
            Checkpoint owned,
            ApplierOptions.InDoubt answer,
            Function<Scope, List<TableName>> tablesIn)
            throws SQLException {
        ApplierOptions options = destination.options();
        RuleHistory history = requireNonNull(
                new CopyStore(options.channel()).rules(destination.lanes().main()));
        Scope scope = Scope.of(options, destination.target(), history);
        if (scope.isFirst() || scope.isSettled() || history.all().contains(Rules.of(options))) {
            return;
        }
        Tenancy tenancy = new Tenancy(destination);
        List<TableName> added = tablesIn.apply(scope);
        List<TableName> taken = tenancy.occupied(added);
        if (taken.isEmpty()) {
            return;
        }
        if (answer != ApplierOptions.InDoubt.APPLIED) {
            throw new StopException(
                    "The filters, routes or rules on rows and columns have changed for "
                            + Printable.of(taken.toString())
                            + ", so the rows that the target holds for that may be wrong, and baton never overwrites rows.",
                    "Go back to the former options, or have it copied again: " + tenancy.wayToVacate(taken.get(0))
                            + " If the target is right already for every table that the change concerns, go on with"
                            + " --in-doubt=applied, which copies nothing.");
        }
        LoggerFactory.getLogger(CopyNeeds.class)
                .info(
                        "Channel {} does not copy {}: --in-doubt=applied says that the target is right",
                        options.channel(),
                        Printable.of(added.toString()));
        noteRules(destination, owned);
    }
}
