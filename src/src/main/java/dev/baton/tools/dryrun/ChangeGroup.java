package dev.baton.tools.dryrun;

import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Changes that share a subject, an outcome and a reason.
 *
 * @param subject a source's table, or the start of a statement
 * @param target the table on the target, if that has another name
 * @param first where the first of them is
 */
public record ChangeGroup(
        ChangeOutcome verdict,
        String subject,
        @Nullable TableName target,
        String reason,
        long inserts,
        long updates,
        long deletes,
        long statements,
        String first) {

    ChangeGroup plus(ChangeGroup more) {
        return new ChangeGroup(
                verdict,
                subject,
                target,
                reason,
                inserts + more.inserts,
                updates + more.updates,
                deletes + more.deletes,
                statements + more.statements,
                first);
    }
}
