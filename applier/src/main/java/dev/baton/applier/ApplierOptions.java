package dev.baton.applier;

import dev.baton.applier.select.RowRules;
import dev.baton.applier.types.Semantics;
import dev.baton.applier.types.TypeConversion;
import dev.baton.filters.FilterRules;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * How one channel is applied.
 *
 * @param allowedLoss patterns over the target's {@code db.table.column}, whose values a conversion may alter
 * @param ignoredColumns patterns over the source's {@code db.table.column}, which need no place on the target
 * @param skipErrors which error numbers do not stop the channel
 * @param inDoubt the operator's answer, if a crash left it unknown whether a change reached the target
 */
public record ApplierOptions(
        String channel,
        FilterRules filters,
        Semantics semantics,
        Set<TypeConversion> conversions,
        List<String> allowedLoss,
        List<String> ignoredColumns,
        RowRules rowRules,
        Writer writer,
        ExecMode execMode,
        IntPredicate skipErrors,
        boolean replicateAccounts,
        boolean preserveGtids,
        InDoubt inDoubt) {

    /** How rows reach the target. */
    public enum Writer {
        AUTO,
        ROWS,
        SQL
    }

    /** The values of {@code replica_exec_mode}. */
    public enum ExecMode {
        STRICT,
        IDEMPOTENT
    }

    /** What to do about a change that may or may not have reached the target. */
    public enum InDoubt {
        STOP,
        /** It is there: go on behind it. */
        APPLIED,
        /** It is not there: apply it. */
        RETRY
    }
}
