package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.filters.TableName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What planning a statement needs to know about the source, as it was just before that statement. */
@FunctionalInterface
public interface SourceTables {
    SourceTables UNKNOWN = table -> new TableState.Unknown("baton has not seen its definition");

    /** MySQL logs the rows that a cascade changes from this version on, unless innodb_native_foreign_keys is set. */
    int FIRST_TO_LOG_CASCADES = 90600;

    /** Null if it is known that there is no such base table. */
    @Nullable
    TableState table(TableName name);

    /** Null unless it is known. */
    default @Nullable SourceTable definition(TableName name) {
        return table(name) instanceof SourceTable known ? known : null;
    }

    /** The tables that are known to exist. */
    default Set<TableName> names() {
        return Set.of();
    }

    default boolean logsCascades(int version) {
        return version >= FIRST_TO_LOG_CASCADES;
    }
}
