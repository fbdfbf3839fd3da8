package dev.baton.applier.schema.source;

import static java.util.Objects.requireNonNullElse;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.MemberReader;
import dev.baton.applier.schema.source.SourceTable.Column;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.schema.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Adds to a table map what the source's definition tells and the log does not. */
final class TableMapCompletion {
    private static final int UTF8MB3_GENERAL_CI = 33;
    private static final int UTF8MB3_BIN = 83;

    private TableMapCompletion() {}

    static TableMap complete(SourceTable table, TableMap map) {
        List<SourceColumn> columns = new ArrayList<>();
        for (int i = 0; i < map.columns().size(); i++) {
            SourceColumn logged = map.columns().get(i);
            columns.add(i < table.columns().size() ? complete(table.columns().get(i), logged) : hidden(i, logged));
        }
        return new TableMap(map.name(), map.hasGeneratedKey(), List.copyOf(columns));
    }

    private static SourceColumn complete(Column column, SourceColumn logged) {
        DataType type = column.type();
        ColumnType wire = logged.wire().type();
        Collation collation = wire.hasMembers() ? collationOfMembers(type) : type.collation();
        boolean lacksMembers = wire.hasMembers() && logged.members() == null;
        return new SourceColumn(
                logged.wire(),
                logged.nullable(),
                requireNonNullElse(logged.unsigned(), column.unsigned()),
                lacksMembers ? collation.id() : requireNonNullElse(logged.collationId(), collation.id()),
                column.name(),
                lacksMembers
                        ? type.members().stream()
                                .map(member -> SourceColumns.bytesOf(member, collation))
                                .toList()
                        : logged.members(),
                requireNonNullElse(
                        logged.geometryKind(),
                        Math.max(
                                0,
                                DataType.GEOMETRY_KINDS.indexOf(type.sqlType().toUpperCase(Locale.ROOT)))),
                logged.dimensions(),
                column.references());
    }

    /**
     * Before 8.4 the catalog shows a ? for a character beyond U+FFFF. Members in utf8mb3 are compared with the target's
     * as its catalog shows them.
     */
    private static Collation collationOfMembers(DataType type) {
        Collation own = type.collation();
        String all = String.join("", type.members());
        if (own.maxCharacterBytes() == 4
                && all.contains("?")
                && MemberReader.asShown(all).equals(all)) {
            return SourceColumns.collation(own.name().endsWith("_ci") ? UTF8MB3_GENERAL_CI : UTF8MB3_BIN);
        }
        return BuiltInCharsets.INSTANCE.encode(own, all) == null ? SourceColumns.collation(Collation.UTF8MB4_BIN) : own;
    }

    /** The column behind an expression in an index. Only 8.0 and later have one, and they log all else about it. */
    private static SourceColumn hidden(int index, SourceColumn logged) {
        return new SourceColumn(
                logged.wire(),
                logged.nullable(),
                requireNonNullElse(logged.unsigned(), false),
                requireNonNullElse(logged.collationId(), Collation.BINARY.id()),
                "!hidden!" + index,
                List.of(),
                requireNonNullElse(logged.geometryKind(), 0),
                logged.dimensions());
    }
}
