package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.DataType;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Names column types in messages. */
public final class TypeNames {
    private static final List<String> BLOB_SIZES = List.of("TINY", "", "MEDIUM", "LONG");

    private TypeNames() {}

    public static String of(ColumnDefinition target) {
        return switch (target.wire().type()) {
            case CHAR, VARCHAR, BLOB, ENUM, SET -> of(target.wire(), target.collation());
            default -> target.sqlType().toUpperCase(Locale.ROOT).replace("PRE-", "pre-");
        };
    }

    /** For comparing by eye: an ENUM or SET with its members, and no display width, which only old servers keep. */
    public static String declared(ColumnDefinition column) {
        if (column.wire().type().isInteger() || column.wire().type() == ColumnType.YEAR) {
            return of(column).replaceFirst("\\(\\d+\\)", "");
        } else if (column.members().isEmpty()) {
            return of(column);
        }
        return column.wire().type()
                + column.sqlType().substring(column.sqlType().indexOf('('));
    }

    /** @param collation null if unknown */
    public static String of(SourceColumn source, @Nullable Collation collation) {
        WireType wire = source.wire();
        Integer kind = source.geometryKind();
        return switch (wire.type()) {
            case YEAR -> "YEAR";
            case VECTOR -> "VECTOR(" + source.dimensions() + ")";
            case GEOMETRY ->
                DataType.GEOMETRY_KINDS.get(
                        kind != null && kind > 0 && kind < DataType.GEOMETRY_KINDS.size() ? kind : 0);
            default -> of(wire, collation) + (Boolean.TRUE.equals(source.unsigned()) ? " UNSIGNED" : "");
        };
    }

    private static String of(WireType wire, @Nullable Collation collation) {
        String name = wire.type().name();
        return switch (wire.type()) {
            case CHAR, VARCHAR -> ofString(wire, collation);
            case BLOB ->
                BLOB_SIZES.get(wire.size() - 1) + (isText(collation) ? "TEXT" : "BLOB") + charsetClause(collation);
            case DECIMAL -> name + "(" + wire.size() + "," + wire.scale() + ")";
            case BIT, TIME, DATETIME, TIMESTAMP -> wire.size() == 0 ? name : name + "(" + wire.size() + ")";
            case ENUM, SET -> name + " (" + wire.size() + "-byte)";
            case OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP -> name.replace("OLD_", "pre-5.6 ");
            default -> name;
        };
    }

    private static String ofString(WireType wire, @Nullable Collation collation) {
        String name = wire.type().name();
        if (collation == null) {
            return name + "(" + wire.size() + " bytes)";
        }
        return (isText(collation) ? name : name.replace("CHAR", "BINARY")) + "("
                + wire.size() / collation.maxCharacterBytes() + ")" + charsetClause(collation);
    }

    private static String charsetClause(@Nullable Collation collation) {
        return collation != null && isText(collation) ? " CHARACTER SET " + collation.charset() : "";
    }

    private static boolean isText(@Nullable Collation collation) {
        return collation != null && collation.id() != Collation.BINARY.id();
    }
}
