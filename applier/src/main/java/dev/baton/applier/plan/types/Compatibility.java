package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.ColumnDefinition;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** MySQL's verdict on a pair of column types. It compares sizes, and ignores signs, charsets and members. */
public enum Compatibility {
    EQUAL,
    /** FLOAT against DOUBLE with the same M: any flag lets it pass, and the bytes are then taken as equal. */
    TIE,
    /** A temporal type in its layouts from before and after 5.6, which needs no flag. */
    OTHER_LAYOUT,
    WIDENING,
    NARROWING,
    UNRELATED;

    private static final Set<ColumnType> FRACTIONAL =
            EnumSet.of(ColumnType.DECIMAL, ColumnType.FLOAT, ColumnType.DOUBLE);
    private static final Map<ColumnType, ColumnType> OLD_LAYOUTS = Map.of(
            ColumnType.TIME, ColumnType.OLD_TIME,
            ColumnType.DATETIME, ColumnType.OLD_DATETIME,
            ColumnType.TIMESTAMP, ColumnType.OLD_TIMESTAMP);
    private static final int FLOAT_WIDTH = 12;
    private static final int DOUBLE_WIDTH = 22;

    public static Compatibility of(SourceColumn source, ColumnDefinition target) {
        WireType from = source.wire();
        ColumnType type = from.type();
        ColumnType targetType = target.wire().type();
        if (type == targetType) {
            return ofOneType(source, target);
        }
        if (from.size() == 0 && (OLD_LAYOUTS.get(type) == targetType || OLD_LAYOUTS.get(targetType) == type)) {
            return OTHER_LAYOUT;
        }
        if (type.isInteger() && targetType.isInteger()) {
            return compare(from.fixedLength(), target.wire().fixedLength(), EQUAL);
        }
        if (type.isString() && targetType.isString()) {
            return compare(from.maxBytes(), nominalBytes(target), WIDENING);
        }
        if (!FRACTIONAL.contains(type) || !FRACTIONAL.contains(targetType)) {
            return UNRELATED;
        }
        return type == ColumnType.DECIMAL || targetType == ColumnType.DECIMAL
                ? NARROWING
                : compare(type == ColumnType.FLOAT ? FLOAT_WIDTH : DOUBLE_WIDTH, target.precision(), TIE);
    }

    boolean isAllowedBy(Set<TypeConversion> flags) {
        return switch (this) {
            case EQUAL, OTHER_LAYOUT -> true;
            case TIE -> !flags.isEmpty();
            case WIDENING -> flags.contains(TypeConversion.ALL_NON_LOSSY);
            case NARROWING -> flags.contains(TypeConversion.ALL_LOSSY);
            case UNRELATED -> false;
        };
    }

    private static Compatibility ofOneType(SourceColumn source, ColumnDefinition target) {
        WireType from = source.wire();
        WireType to = target.wire();
        // Where the source's metadata is all zeros, MySQL takes it as missing and compares nothing.
        if (from.size() == 0 && from.type() != ColumnType.CHAR) {
            return EQUAL;
        }
        return switch (from.type()) {
            case DECIMAL -> compare(from.size(), to.size(), compare(from.scale(), to.scale(), EQUAL));
            case TIME, DATETIME, TIMESTAMP -> compare(from.fixedLength(), to.fixedLength(), EQUAL);
            case VECTOR -> source.dimensions() == target.precision() ? EQUAL : UNRELATED;
            default -> compare(from.size(), to.size(), EQUAL);
        };
    }

    /** A TEXT target counts as if its limit were in characters. */
    private static long nominalBytes(ColumnDefinition target) {
        long bytes = target.wire().maxBytes();
        return target.wire().type() == ColumnType.BLOB
                ? bytes * target.collation().maxCharacterBytes()
                : bytes;
    }

    private static Compatibility compare(long source, long target, Compatibility onTie) {
        if (source == target) {
            return onTie;
        }
        return source < target ? WIDENING : NARROWING;
    }
}
