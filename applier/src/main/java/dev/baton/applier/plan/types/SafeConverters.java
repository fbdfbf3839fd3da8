package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Encoding;
import dev.baton.applier.schema.types.Encodings;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the converter that keeps a value's meaning, or null where the log shows that copying the bytes does. */
record SafeConverters(Set<TypeConversion> flags, Encodings encodings) {
    @Nullable
    ValueConverter of(SourceColumn source, ColumnDefinition target) {
        WireType from = source.wire();
        WireType to = target.wire();
        boolean copies = from.equals(to) && (!target.unsigned() || Boolean.TRUE.equals(source.unsigned()));
        return switch (to.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> integers(source, target);
            case DECIMAL -> copies ? null : new IntoDecimal(from, target);
            case FLOAT, DOUBLE -> copies && target.scale() == null ? null : new IntoReal(from, target);
            case BIT -> from.equals(to) ? null : new Bits(to);
            case CHAR, VARCHAR, BLOB -> strings(source, target);
            case ENUM, SET -> members(source, target);
            case TIME, DATETIME, TIMESTAMP, OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP ->
                from.equals(to) ? null : new Fractions(from, to);
            case GEOMETRY -> Geometries.converter(source, target, Semantics.SAFE);
            case DATE, YEAR, JSON, VECTOR -> null;
        };
    }

    private @Nullable ValueConverter integers(SourceColumn source, ColumnDefinition target) {
        Boolean logged = source.unsigned();
        if (source.wire().equals(target.wire()) && (logged == null || logged == target.unsigned())) {
            return null;
        }
        if (logged != null) {
            return new Integers(logged, false, target);
        }
        boolean toldUnsigned = flags.contains(TypeConversion.ALL_UNSIGNED);
        boolean guessed = toldUnsigned == flags.contains(TypeConversion.ALL_SIGNED);
        return new Integers(guessed ? target.unsigned() : toldUnsigned, guessed, target);
    }

    private @Nullable ValueConverter strings(SourceColumn source, ColumnDefinition target) {
        Integer collation = source.collationId();
        if (source.wire().equals(target.wire())
                && (collation == null
                        ? Encodings.takesAnyBytes(target.collation())
                        : encodings.sameCharset(collation, target.collation()))) {
            return null;
        }
        return new SafeStrings(
                source.wire(),
                collation == null ? null : encodings.of(collation),
                new StringColumn(target, encodings.of(target.collation())));
    }

    private @Nullable ValueConverter members(SourceColumn source, ColumnDefinition target) {
        List<byte[]> names = source.members();
        Integer collation = source.collationId();
        if (names == null) {
            return Members.byPosition(target);
        }
        Encoding encoding = collation == null ? encodings.of(target.collation()) : encodings.of(collation);
        return Members.byName(source.wire(), names, encoding, target);
    }
}
