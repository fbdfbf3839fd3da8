package dev.baton.applier.plan.options;

import dev.baton.applier.mysql.target.ConnectionBudget;
import dev.baton.applier.plan.rules.ColumnPairs;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.applier.support.Api;
import dev.baton.filters.FilterRules;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * How one channel is applied.
 *
 * @param allowedLoss patterns over the target's {@code db.table.column}, whose values a conversion may alter
 * @param skipErrors which error numbers do not stop the channel
 * @param maxTargetConnections how many connections to the target the channel may have while it applies its log
 * @param inDoubt the operator's answer, if a crash left it unknown whether a change reached the target
 */
@Api
public record ApplierOptions(
        String channel,
        FilterRules filters,
        Semantics semantics,
        Set<TypeConversion> conversions,
        List<String> allowedLoss,
        List<ColumnPairs.Pair> pairedColumns,
        ColumnRules columnRules,
        RowRules rowRules,
        Writer writer,
        ExecMode execMode,
        IntPredicate skipErrors,
        boolean replicateAccounts,
        boolean preserveGtids,
        int maxTargetConnections,
        InDoubt inDoubt) {

    private static final int DEFAULT_TARGET_CONNECTIONS = 32;

    /** @param channel the name under which the target keeps the checkpoint */
    @Api
    public static Builder builder(String channel) {
        return new Builder(channel);
    }

    /** With other answers to errors. */
    public ApplierOptions with(ExecMode mode, IntPredicate skipped) {
        return new ApplierOptions(
                channel,
                filters,
                semantics,
                conversions,
                allowedLoss,
                pairedColumns,
                columnRules,
                rowRules,
                writer,
                mode,
                skipped,
                replicateAccounts,
                preserveGtids,
                maxTargetConnections,
                inDoubt);
    }

    /** How rows reach the target. */
    @Api
    public enum Writer {
        AUTO,
        ROWS,
        SQL
    }

    /** The values of {@code replica_exec_mode}. */
    @Api
    public enum ExecMode {
        STRICT,
        IDEMPOTENT
    }

    /** What to do about a change that may or may not have reached the target. */
    @Api
    public enum InDoubt {
        STOP,
        /** It is there: go on behind it. */
        APPLIED,
        /** It is not there: apply it. */
        RETRY
    }

    /** Each option starts with the default that the command line has. */
    @Api
    public static final class Builder {
        private final String channel;
        private FilterRules filters = FilterRules.NONE;
        private Semantics semantics = Semantics.SAFE;
        private Set<TypeConversion> conversions = Set.of();
        private List<String> allowedLoss = List.of();
        private List<ColumnPairs.Pair> pairedColumns = List.of();
        private ColumnRules columnRules = ColumnRules.NONE;
        private RowRules rowRules = RowRules.NONE;
        private Writer writer = Writer.AUTO;
        private ExecMode execMode = ExecMode.STRICT;
        private IntPredicate skipErrors = number -> false;
        private boolean replicateAccounts;
        private boolean preserveGtids;
        private int maxTargetConnections = DEFAULT_TARGET_CONNECTIONS;
        private InDoubt inDoubt = InDoubt.STOP;

        private Builder(String channel) {
            this.channel = channel;
        }

        public Builder filters(FilterRules value) {
            filters = value;
            return this;
        }

        public Builder semantics(Semantics value) {
            semantics = value;
            return this;
        }

        public Builder conversions(Set<TypeConversion> value) {
            conversions = Set.copyOf(value);
            return this;
        }

        public Builder pairedColumns(List<ColumnPairs.Pair> value) {
            pairedColumns = List.copyOf(value);
            return this;
        }

        public Builder allowedLoss(List<String> value) {
            allowedLoss = List.copyOf(value);
            return this;
        }

        public Builder columnRules(ColumnRules value) {
            columnRules = value;
            return this;
        }

        public Builder rowRules(RowRules value) {
            rowRules = value;
            return this;
        }

        public Builder writer(Writer value) {
            writer = value;
            return this;
        }

        public Builder execMode(ExecMode value) {
            execMode = value;
            return this;
        }

        public Builder skipErrors(IntPredicate value) {
            skipErrors = value;
            return this;
        }

        public Builder replicateAccounts(boolean value) {
            replicateAccounts = value;
            return this;
        }

        public Builder preserveGtids(boolean value) {
            preserveGtids = value;
            return this;
        }

        public Builder maxTargetConnections(int value) {
            if (value < ConnectionBudget.NEEDED) {
                throw new IllegalArgumentException("A channel needs " + ConnectionBudget.NEEDED + " connections");
            }
            maxTargetConnections = value;
            return this;
        }

        public Builder inDoubt(InDoubt value) {
            inDoubt = value;
            return this;
        }

        public ApplierOptions build() {
            return new ApplierOptions(
                    channel,
                    filters,
                    semantics,
                    conversions,
                    allowedLoss,
                    pairedColumns,
                    columnRules,
                    rowRules,
                    writer,
                    execMode,
                    skipErrors,
                    replicateAccounts,
                    preserveGtids,
                    maxTargetConnections,
                    inDoubt);
        }
    }
}
