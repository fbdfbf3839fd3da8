package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.Row;

/** One row's change, in the target's layout. An insert has {@link Row#NONE} before, and a delete has it after. */
public record RowChange(Row before, Row after) {
    public long length() {
        return (long) before.length() + after.length();
    }
}
