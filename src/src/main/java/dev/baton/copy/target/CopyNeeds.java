package dev.baton.copy.target;

import dev.baton.applier.mysql.target.Deadlocks;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.WriterConnections;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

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
    public static void startChannel(ChannelTarget channelTarget, boolean copies) throws SQLException {
        ApplierOptions options = channelTarget.options();
        RuleHistory rules = options.semantics() == Semantics.SAFE ? RuleHistory.of(options) : null;
        CopyStore store = new CopyStore(options.channel());
        Deadlocks.outlast(
                () -> store.startChannel(channelTarget.writerConnections().main(), copies ? RuleHistory.NONE : rules));
    }

    /** Whether a known channel would go on with a copy. It only reads. */
    public static boolean isDue(ApplierOptions options, Target target) throws SQLException {
        try (WriterConnections writerConnections =
                new WriterConnections(target, new WriterConnection.Style(false, false))) {
            return of(options, writerConnections.main()).readsSource();
        }
    }

    public static Need of(ChannelTarget channelTarget) throws SQLException {
        return of(channelTarget.options(), channelTarget.writerConnections().main());
    }

    private static Need of(ApplierOptions options, WriterConnection writerConnection) throws SQLException {
        CopyStore store = new CopyStore(options.channel());
        RuleHistory history = store.rules(writerConnection);
        CopyRules rules = CopyRules.of(options);
        if (history == null) {
            return Need.NOTHING;
        } else if (history.all().isEmpty() || store.hasWork(writerConnection)) {
            return Need.COPY;
        } else if (!history.covers(rules)) {
            return history.all().contains(rules) ? Need.COPY : Need.WIDENING;
        }
        return history.equals(RuleHistory.of(options)) ? Need.NOTHING : Need.NOTE;
    }

    /** Which of the source's tables are part of a copy that the channel has not finished. It only reads. */
    public static Predicate<TableName> unfinished(String channel, ApplierOptions options, Target target)
            throws SQLException {
        try (WriterConnections writerConnections =
                new WriterConnections(target, new WriterConnection.Style(false, false))) {
            CopyStore store = new CopyStore(channel);
            RuleHistory history = store.rules(writerConnections.main());
            if (history == null) {
                return table -> false;
            }
            Set<TableName> begun = new HashSet<>();
            if (store.hasWork(writerConnections.main())) {
                store.tables(writerConnections.main()).forEach(table -> begun.add(table.name()));
            }
            CopyScope scope = CopyScope.of(options, target, history);
            return table -> begun.contains(table) || (history.all().size() != 1 && scope.isNew(table));
        }
    }

    /** From here on the target counts as having followed the channel's present rules, and no others. */
    public static void noteRules(ChannelTarget channelTarget, Checkpoint owned) throws SQLException {
        ApplierOptions options = channelTarget.options();
        new CopyCommitter(options.channel(), owned, 0)
                .commit(
                        channelTarget.writerConnections().main(),
                        writerConnection ->
                                new CopyStore(options.channel()).setRules(writerConnection, RuleHistory.of(options)));
    }
}
