package dev.baton.applier.schema;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table of the target.
 *
 * @param uniqueKeys in the server's order, the primary key first
 * @param foreignKeys those of which it is the child, the parent or both, as far as the account can see
 * @param hasChecks whether a CHECK constraint or an index on an expression can refuse a row
 * @param hasTriggers as far as the account can see
 * @param hasGeneratedKey whether its first column is a generated invisible primary key
 * @param fingerprint taken before the rest was read; see {@link Fingerprints}
 */
public record TableDefinition(
        TableName name,
        boolean transactional,
        List<ColumnDefinition> columns,
        List<UniqueKey> uniqueKeys,
        List<ForeignKey> foreignKeys,
        boolean hasChecks,
        boolean hasTriggers,
        boolean hasGeneratedKey,
        String fingerprint,
        ForeignKeyVisibility relatives) {

    /** The same keys and traits, for a table that is only planned. */
    public TableDefinition withColumns(TableName newName, List<ColumnDefinition> newColumns) {
        return new TableDefinition(
                newName,
                transactional,
                List.copyOf(newColumns),
                uniqueKeys,
                foreignKeys,
                hasChecks,
                hasTriggers,
                hasGeneratedKey,
                fingerprint,
                relatives);
    }

    public RowLayout layout() {
        return new RowLayout(columns.stream().map(ColumnDefinition::wire).toList());
    }

    /** The column's index, or -1. */
    public int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(column)) {
                return i;
            }
        }
        return -1;
    }

    /** The key by which a replica finds a row from a full image, or null if it must scan. */
    public @Nullable UniqueKey lookupKey() {
        return lookupKey(ColumnSet.matching(columns.size(), column -> true));
    }

    /** The key by which a replica finds a row from a before image of these columns, or null if it must scan. */
    public @Nullable UniqueKey lookupKey(ColumnSet image) {
        for (UniqueKey key : uniqueKeys) {
            boolean identifies = key.visible() && !key.hasExpression();
            for (int column : key.columns()) {
                identifies &= image.contains(column) && !columns.get(column).nullable();
            }
            if (identifies) {
                return key;
            }
        }
        return null;
    }
}
