package dev.baton.applier.plan.masks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.MaskKey;
import dev.baton.applier.plan.types.ConversionRules;
import dev.baton.applier.plan.types.TypeNames;
import dev.baton.applier.plan.types.TypedValues;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.applier.schema.types.DataType;
import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The mask of one column, fitted to the type that it has on the source. For one thread. */
public final class ColumnMask {
    private final TableName table;
    private final ColumnDefinition column;
    private final ColumnRule rule;
    private final @Nullable ValueHash hash;
    private final byte @Nullable [] constant;

    /** Stops if the column cannot take the mask. */
    ColumnMask(TableName table, ColumnDefinition column, ColumnRule rule, @Nullable MaskKey key, Charsets charsets) {
        this.table = table;
        this.column = column;
        this.rule = rule;
        hash = rule instanceof ColumnRule.Hash ? hashOf(key, charsets) : null;
        try {
            constant = rule instanceof ColumnRule.Constant given ? TypedValues.encode(column, given.literal()) : null;
        } catch (IllegalArgumentException e) {
            throw refusal(
                    requireNonNullElse(e.getMessage(), "").replaceFirst("\\.$", ""),
                    "Choose another constant, or :null.");
        }
    }

    private ValueHash hashOf(@Nullable MaskKey key, Charsets charsets) {
        if (key == null) {
            throw refusal("a hash needs a key", "Give --mask-key-file.");
        }
        ValueHash found = ValueHash.of(column, key, charsets);
        if (found == null) {
            throw refusal(
                    "it is " + TypeNames.of(column) + ", and only strings, integers, decimals and dates have a hash",
                    "Mask it with :null or a constant, or leave it out.");
        }
        return found;
    }

    /** What a table map with full metadata tells of a column, as a definition. */
    static ColumnDefinition definitionOf(SourceColumn logged, Charsets charsets) {
        WireType wire = logged.wire();
        boolean hasCollation = wire.type().isString() || wire.type().hasMembers();
        Collation collation =
                hasCollation ? charsets.collation(requireNonNull(logged.collationId())) : Collation.BINARY;
        List<String> members = requireNonNullElse(logged.members(), List.<byte[]>of()).stream()
                .map(member -> BuiltInCharsets.INSTANCE.decode(collation.id(), member, 0, member.length))
                .map(member -> requireNonNullElse(member, "?"))
                .toList();
        DataType type =
                new DataType(TypeNames.of(logged, collation), wire, collation, logged.dimensions(), null, members);
        boolean unsigned = Boolean.TRUE.equals(logged.unsigned());
        return type.column(requireNonNull(logged.name()), unsigned, true, null, ColumnDefinition.Filling.CONSTANT);
    }

    /** Whether a column whose type changes like this keeps the hash of each value. */
    public static boolean hashesAlike(ColumnDefinition one, ColumnDefinition other) {
        ColumnType type = one.wire().type();
        if (type.isString() && other.wire().type().isString()) {
            return one.collation().id() == other.collation().id() && TextHash.lengthIn(one) == TextHash.lengthIn(other);
        }
        return type.isInteger() ? other.wire().type().isInteger() : one.wire().equals(other.wire());
    }

    ColumnDefinition column() {
        return column;
    }

    ColumnRule rule() {
        return rule;
    }

    /**
     * Appends what takes the place of a value, with its length prefix.
     *
     * @param value null for NULL; its content lies between the offsets
     * @return false if that is NULL
     */
    boolean write(byte @Nullable [] value, int start, int end, ByteSink out) {
        if (hash != null && value != null) {
            hash.write(value, start, end, out);
            return true;
        } else if (constant != null) {
            out.bytes(constant);
        }
        return constant != null;
    }

    /** The same for the default of the target's column. */
    boolean writeDefault(ColumnDefinition place, ByteSink out) {
        byte[] value = hash == null ? null : defaultOf(place);
        return write(value, column.wire().prefixLength(), value == null ? 0 : value.length, out);
    }

    private byte @Nullable [] defaultOf(ColumnDefinition place) {
        String shown = place.defaultValue();
        if (place.filling() == ColumnDefinition.Filling.NOTHING) {
            return ConversionRules.zeroValue(column);
        } else if (place.filling() == ColumnDefinition.Filling.CONSTANT && shown == null) {
            return null;
        } else if (place.filling() == ColumnDefinition.Filling.CONSTANT && shown != null) {
            // The catalog shows bytes as 0x00FF, and a TIMESTAMP in the session's zone, which is UTC.
            boolean bytes = place.collation().equals(Collation.BINARY) && shown.startsWith("0x");
            try {
                return TypedValues.encode(
                        column, bytes ? shown : Dialect.typed().string(shown));
            } catch (IllegalArgumentException e) {
                throw unknownDefault();
            }
        }
        throw unknownDefault();
    }

    private StopException unknownDefault() {
        return refusal(
                "an insert leaves it to a default that baton cannot tell",
                "Log with binlog_row_image=FULL, or give the target's column the source's default.");
    }

    StopException refusal(String why, String remedy) {
        return new StopException(
                "--mask-column cannot mask column " + column.name() + " of " + table + " with " + rule + ": " + why
                        + ".",
                remedy);
    }
}
