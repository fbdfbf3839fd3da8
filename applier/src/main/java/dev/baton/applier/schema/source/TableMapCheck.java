package dev.baton.applier.schema.source;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.source.SourceTable.Column;
import dev.baton.applier.schema.source.SourceTable.IndexPart;
import dev.baton.applier.schema.types.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares a definition with all that a table map tells. */
final class TableMapCheck {
    private TableMapCheck() {}

    static @Nullable String mismatch(SourceTable table, TableMap map) {
        int count = table.columns().size();
        // A source may log the hidden column behind each expression in an index, after all others.
        long hidden = table.keys().stream()
                .flatMap(key -> key.parts().stream())
                .filter(IndexPart::isExpression)
                .count();
        if (map.columns().size() != count && map.columns().size() != count + hidden) {
            return "the log has " + map.columns().size() + " columns and the definition has " + count;
        }
        for (int i = 0; i < count; i++) {
            String difference = difference(table.columns().get(i), map.columns().get(i));
            if (difference != null) {
                return "column " + (i + 1) + ", " + table.columns().get(i).name() + ", has " + difference
                        + " in the log";
            }
        }
        return null;
    }

    private static @Nullable String difference(Column column, SourceColumn logged) {
        WireType wire = column.type().wire();
        ColumnType type = wire.type();
        // Neither DDL nor the catalog tells whether a column still has its pre-5.6 layout.
        if (!wire.equals(logged.wire())
                && !(wire.size() == 0 && logged.wire().type().name().equals("OLD_" + type))) {
            return "another type or length";
        } else if (logged.name() != null && !logged.name().equals(column.name())) {
            return "the name " + logged.name();
        } else if (logged.nullable() != column.nullable()) {
            return logged.nullable() ? "NULL" : "NOT NULL";
        } else if (logged.unsigned() != null && type != ColumnType.YEAR && logged.unsigned() != column.unsigned()) {
            return "another signedness";
        } else if (logged.collationId() != null
                && (type.isString() || type.hasMembers())
                && logged.collationId() != column.type().collation().id()) {
            return "another collation";
        }
        return logged.members() == null || sameMembers(column.type(), logged.members()) ? null : "other members";
    }

    /** The catalog spells a character beyond U+FFFF as ?, so a member with one may be any. */
    private static boolean sameMembers(DataType type, List<byte[]> logged) {
        boolean same = logged.size() == type.members().size();
        for (int i = 0; same && i < logged.size(); i++) {
            String member = type.members().get(i);
            same = member.contains("?")
                    || Arrays.equals(logged.get(i), SourceColumns.bytesOf(member, type.collation()));
        }
        return same;
    }
}
