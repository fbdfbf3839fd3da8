package dev.baton.copy.target;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Deadlocks;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.statements.ServerObjects;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.WriterConnections;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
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

        /** What is left of it for a process that cannot copy. Stops if it cannot do without. */
        public Need withoutSource(ApplierOptions.InDoubt answer) {
            if (this == COPY) {
                throw new StopException(
                        "The channel's first copy is not finished, or its filters are wider than they were for that copy.",
                        "Use baton run with these filters until it has finished its copy.");
            } else if (this == WIDENING && answer != ApplierOptions.InDoubt.APPLIED) {
                throw new StopException(
                        "The channel's filters are wider than they were, or its routes or rules on rows and columns have changed, so the target may lack rows.",
                        "Use baton run with these options until it has copied them. If the target is right already, go on with --in-doubt=applied.");
            }
            return this == WIDENING ? NOTE : this;
        }
    }

    private static final WriterConnection.Style READING = new WriterConnection.Style(false, false);

    private CopyNeeds() {}

    /** For a channel that has no checkpoint yet. A native replica takes any change of its filters without a word. */
    public static void startChannel(ChannelTarget channelTarget, boolean copies) throws SQLException {
        ApplierOptions options = channelTarget.options();
        RuleHistory rules = options.semantics() == Semantics.SAFE ? RuleHistory.of(options) : null;
        Deadlocks.retry(() -> storeOf(channelTarget).startChannel(copies ? RuleHistory.NONE : rules));
    }

    /** Whether a known channel would go on with a copy. It only reads. */
    public static boolean isDue(ApplierOptions options, Target target) throws SQLException {
        try (WriterConnection reader = new WriterConnection(target, READING)) {
            return of(options, new CopyStore(options.channel(), reader)).readsSource();
        }
    }

    /** The options that decide what the target holds, as text. */
    public static String rulesOf(ApplierOptions options) {
        return CopyRules.of(options).encode();
    }

    static CopyStore storeOf(ChannelTarget target) throws SQLException {
        return new CopyStore(
                target.options().channel(), target.writerConnections().main());
    }

    public static Need of(ChannelTarget channelTarget) throws SQLException {
        return of(channelTarget.options(), storeOf(channelTarget));
    }

    private static Need of(ApplierOptions options, CopyStore store) throws SQLException {
        RuleHistory history = store.rules();
        CopyRules rules = CopyRules.of(options);
        if (history == null) {
            return Need.NOTHING;
        } else if (history.all().isEmpty() || store.hasWork()) {
            return Need.COPY;
        } else if (!history.covers(rules)) {
            return history.all().contains(rules) ? Need.COPY : Need.WIDENING;
        }
        return history.equals(RuleHistory.of(options)) ? Need.NOTHING : Need.NOTE;
    }

    /** Which of the source's tables are part of a copy that the channel has not finished. It only reads. */
    public static Predicate<TableName> unfinished(String channel, ApplierOptions options, Target target)
            throws SQLException {
        try (WriterConnection reader = new WriterConnection(target, READING)) {
            CopyStore store = new CopyStore(channel, reader);
            RuleHistory history = store.rules();
            if (history == null) {
                return table -> false;
            }
            Set<TableName> begun = new HashSet<>();
            if (store.hasWork()) {
                store.tables().forEach(table -> begun.add(table.name()));
            }
            CopyScope scope = CopyScope.of(options, target, history);
            return table -> begun.contains(table) || (history.all().size() != 1 && scope.isNew(table));
        }
    }

    /** From here on the target counts as having followed the channel's present rules, and no others. */
    public static void noteRules(ChannelTarget channelTarget, Checkpoint owned) throws SQLException {
        CopyCommitter committer = new CopyCommitter(channelTarget, owned);
        committer.commit(() -> committer.store.setRules(RuleHistory.of(channelTarget.options())));
    }

    /** Connections apart from the channel's, which create nothing. A row that they write replaces no other. */
    public static ChannelTarget connect(ServerAddress address, ApplierOptions options, boolean rowImages)
            throws SQLException {
        Target target = new Target(address, null);
        ServerCharsets charsets = new ServerCharsets(target.pool());
        return new ChannelTarget(
                options,
                target,
                charsets,
                new ServerObjects(target, charsets),
                new WriterConnections(target, new WriterConnection.Style(rowImages, false)),
                new CheckpointStore(options.channel()),
                rowImages);
    }
}
