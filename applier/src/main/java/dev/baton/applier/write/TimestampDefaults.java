package dev.baton.applier.write;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the {@code explicit_defaults_for_timestamp} of each transaction, inside which it cannot be set. Null means that
 * any value will do. It outlasts a retry, so the second try keeps to what the first has found.
 */
final class TimestampDefaults {
    private @Nullable String logged;
    private boolean chosen;

    /** As on a native replica, a value also holds for later statements that were logged without one. */
    @Nullable
    String forStatement(@Nullable String value) {
        logged = value == null ? logged : value;
        chosen = true;
        return logged;
    }

    /** Where a generated NOT NULL TIMESTAMP computes NULL, a client's session stores zero only if it is on. */
    @Nullable
    String forRows(TableDefinition table) {
        if (chosen || !"0".equals(logged) || table.columns().stream().noneMatch(TimestampDefaults::mayRefuse)) {
            return null;
        }
        chosen = true;
        return "1";
    }

    private static boolean mayRefuse(ColumnDefinition column) {
        return column.isGenerated() && !column.nullable() && column.wire().type() == ColumnType.TIMESTAMP;
    }

    void endTransaction() {
        chosen = false;
    }
}
