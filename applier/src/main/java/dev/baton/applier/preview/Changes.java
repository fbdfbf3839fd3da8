package dev.baton.applier.preview;

import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Changes that share a subject, a fate and a reason.
 *
 * @param subject a source's table, or the start of a statement
 * @param target the table on the target, if that has another name
 * @param first where the first of them is
 */
public record Changes(
        Fate verdict,
        String subject,
        @Nullable TableName target,
        String reason,
        long inserts,
        long updates,
        long deletes,
        long statements,
        String first) {

    Changes plus(Changes more) {
        return new Changes(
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
