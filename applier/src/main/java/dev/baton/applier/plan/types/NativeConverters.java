package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Encodings;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the converter that stores what MySQL's replica would, or null where it copies the bytes. */
record NativeConverters(Set<TypeConversion> flags, Encodings encodings) {
    @Nullable
    ValueConverter of(SourceColumn source, ColumnDefinition target, Compatibility verdict) {
        WireType from = source.wire();
        WireType to = target.wire();
        if (verdict == Compatibility.EQUAL || verdict == Compatibility.TIE) {
            return unconverted(source, target);
        }
        return switch (to.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                new Integers(
                        flags.contains(TypeConversion.ALL_UNSIGNED) && !flags.contains(TypeConversion.ALL_SIGNED),
                        false,
                        target);
            case DECIMAL -> new IntoDecimal(from, target);
            case FLOAT, DOUBLE -> new IntoReal(from, target);
            case BIT -> new Bits(to);
            case CHAR, VARCHAR, BLOB -> strings(from, target);
            case ENUM, SET -> Members.byPosition(target);
            case TIME, DATETIME, TIMESTAMP, OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP ->
                verdict == Compatibility.OTHER_LAYOUT ? new Fractions(from, to) : misread(ErrorNumber.CORRUPT_EVENT);
            case DATE, YEAR, JSON, GEOMETRY, VECTOR -> throw new IllegalArgumentException(to + " has no conversions");
        };
    }

    /** The server reads the bytes as if they were the target's. Only TEXT and geometry columns look at them. */
    private @Nullable ValueConverter unconverted(SourceColumn source, ColumnDefinition target) {
        WireType from = source.wire();
        WireType to = target.wire();
        if (from.fixedLength() != to.fixedLength() || from.prefixLength() != to.prefixLength()) {
            return misread(ErrorNumber.UNKNOWN_ERROR);
        }
        if (to.type() == ColumnType.GEOMETRY) {
            return Geometries.converter(source, target, Semantics.NATIVE);
        }
        Integer collation = source.collationId();
        if (collation != null && collation == target.collation().id()) {
            return null;
        }
        boolean mayBeCut = to.type() == ColumnType.BLOB && !Encodings.takesAnyBytes(target.collation());
        boolean mayEndInSpaces =
                to.type() == ColumnType.CHAR && collation != null && collation == Collation.BINARY.id();
        return mayBeCut || mayEndInSpaces ? strings(from, target) : null;
    }

    private ValueConverter strings(WireType from, ColumnDefinition target) {
        return new NativeStrings(from, new StringColumn(target, encodings.of(target.collation())));
    }

    private static ValueConverter misread(int errorNumber) {
        return (source, start, end, out) -> {
            throw new StopException(
                    errorNumber,
                    "The column's types pass MySQL's check, but differ in a length that its replica cannot convert.",
                    "Use --semantics=safe, which converts it, or give the target's column the source's type.");
        };
    }
}
