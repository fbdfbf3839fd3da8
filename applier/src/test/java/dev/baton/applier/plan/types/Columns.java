package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.applier.schema.types.DataType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds column pairs. It has only the charsets that need no server. */
final class Columns implements Charsets {
    static final Collation UTF8MB4 = new Collation(255, "utf8mb4_0900_ai_ci", "utf8mb4", 4);
    static final Collation UTF8MB3 = new Collation(33, "utf8mb3_general_ci", "utf8mb3", 3);
    static final List<Collation> COLLATIONS = List.of(
            UTF8MB4,
            UTF8MB3,
            new Collation(11, "ascii_general_ci", "ascii", 1),
            new Collation(35, "ucs2_general_ci", "ucs2", 2),
            new Collation(54, "utf16_general_ci", "utf16", 4),
            new Collation(56, "utf16le_general_ci", "utf16le", 4),
            new Collation(60, "utf32_general_ci", "utf32", 4),
            Collation.BINARY);

    /** A converted value without its length prefix. */
    @SuppressWarnings("ArrayRecordComponent")
    record Result(byte[] bytes, boolean same) {
        @Override
        public String toString() {
            return HexFormat.of().formatHex(bytes) + (same ? "" : " lost");
        }
    }

    @Override
    public Collation collation(int id) {
        return COLLATIONS.stream().filter(each -> each.id() == id).findFirst().orElseThrow();
    }

    @Override
    public int[] codePoints(String charset, byte[] prefix) {
        throw new AssertionError("Asked the server about " + charset);
    }

    @Override
    public List<byte[]> characters(String charset, int first) {
        throw new AssertionError("Asked the server about " + charset);
    }

    @Override
    public List<byte[]> weights(Collation collation, byte[] prefix) {
        throw new AssertionError("Asked the server about " + collation);
    }

    /** Allows both widening and narrowing. */
    static ConversionRules rules(Semantics semantics, TypeConversion... more) {
        Set<TypeConversion> flags = EnumSet.of(TypeConversion.ALL_LOSSY, TypeConversion.ALL_NON_LOSSY);
        flags.addAll(List.of(more));
        return new ConversionRules(semantics, flags, new Columns());
    }

    /** As a 5.x source logs it. */
    static SourceColumn bare(WireType wire) {
        return new SourceColumn(wire, true, null, null, null, null, null, 0);
    }

    static SourceColumn logged(ColumnDefinition column) {
        return new SourceColumn(
                column.wire(), true, column.unsigned(), column.collation().id(), null, null, null, 0);
    }

    static ColumnDefinition column(WireType wire, boolean unsigned) {
        return column(wire, unsigned, Collation.BINARY, 0, null, List.of());
    }

    static ColumnDefinition column(WireType wire, Collation collation, String... members) {
        return column(wire, false, collation, 0, null, List.of(members));
    }

    static ColumnDefinition column(
            WireType wire,
            boolean unsigned,
            Collation collation,
            int precision,
            @Nullable Integer scale,
            List<String> members) {
        return new DataType(wire.type().name(), wire, collation, precision, scale, members)
                .column("c", unsigned, true, null, ColumnDefinition.Filling.CONSTANT);
    }

    static Result convert(ConversionRules rules, SourceColumn source, ColumnDefinition target, byte[] value) {
        ValueConverter converter = ((ColumnPlan.Accepted) rules.plan(source, target)).converter();
        if (converter == null) {
            return new Result(value, true);
        }
        // Other bytes surround the value, and precede the result, as they do in a row.
        byte[] row = new ByteSink().u8(0xA0).bytes(value).u8(0xA0).toArray();
        ByteSink out = new ByteSink().u8(' ');
        boolean same = converter.convert(row, 1, row.length - 1, out);
        int content = 1 + target.wire().prefixLength();
        long announced = target.wire().fixedLength() + ByteReader.littleEndian(out.array(), 1, content - 1);
        if (announced != out.size() - content) {
            throw new AssertionError("The value's length is not that of its frame");
        }
        return new Result(Arrays.copyOfRange(out.array(), content, out.size()), same);
    }

    static String convert(ConversionRules rules, SourceColumn source, ColumnDefinition target, String hex) {
        return convert(rules, source, target, HexFormat.of().parseHex(hex)).toString();
    }
}
