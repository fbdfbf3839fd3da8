package dev.baton.applier.schema.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.JsonText;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.text.CellValue.Kind;
import dev.baton.applier.schema.types.BuiltInCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one column's values in row images, as far as the table map tells how. It needs no server. */
public final class CellText {

    private final WireType wire;
    private final @Nullable Boolean unsigned;
    private final @Nullable Integer collationId;
    private final @Nullable List<String> members;

    /** For a source's column. */
    public CellText(SourceColumn column) {
        wire = column.wire();
        unsigned = column.unsigned();
        collationId = column.collationId();
        members = column.members() == null
                ? null
                : column.members().stream()
                        .map(name -> string(name, 0, name.length).text())
                        .toList();
    }

    /** For a column in the target's layout. */
    public CellText(ColumnDefinition column) {
        wire = column.wire();
        unsigned = column.unsigned();
        collationId = column.collation().id();
        members = column.members();
    }

    /** The value in a column that the loaded image has. */
    public CellValue read(Cells cells, int column) {
        if (cells.isNull(column)) {
            return CellValue.NULL;
        }
        int start = cells.contentStart(column);
        return cells.row().jsonDiffs().contains(column)
                ? new CellValue(Kind.JSON_DIFF, JsonText.diffs(cells.bytes(), start, cells.end(column)))
                : read(cells.bytes(), start, cells.end(column));
    }

    /** @param start where the value starts, after its length prefix */
    public CellValue read(byte[] bytes, int start, int end) {
        int length = end - start;
        return switch (wire.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> integer(bytes, start, length);
            case DECIMAL ->
                number(Decimals.read(bytes, start, wire.size(), wire.scale()).toPlainString());
            case FLOAT, DOUBLE -> real(bytes, start, end);
            case BIT -> number(Long.toUnsignedString(ByteReader.bigEndian(bytes, start, length)));
            case YEAR -> number(Integer.toString(Temporals.readYear(bytes[start])));
            case DATE, TIME, DATETIME, TIMESTAMP, OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP ->
                new CellValue(Kind.TEXT, Temporals.read(wire, bytes, start).text(wire));
            case CHAR -> isBinary() ? padded(bytes, start, end) : string(bytes, start, end);
            case VARCHAR, BLOB -> string(bytes, start, end);
            case ENUM, SET -> named(ByteReader.littleEndian(bytes, start, length));
            case JSON -> new CellValue(Kind.TEXT, JsonText.document(bytes, start, end));
            case VECTOR -> vector(bytes, start, end);
            case GEOMETRY -> hex(bytes, start, end);
        };
    }

    private CellValue integer(byte[] bytes, int start, int length) {
        long bits = ByteReader.littleEndian(bytes, start, length);
        long signed = ByteReader.signedLittleEndian(bytes, start, length);
        if (signed < 0 && unsigned == null) {
            return new CellValue(Kind.EITHER_SIGN, signed + " (" + Long.toUnsignedString(bits) + ")");
        }
        return number(Boolean.TRUE.equals(unsigned) ? Long.toUnsignedString(bits) : Long.toString(signed));
    }

    private static CellValue real(byte[] bytes, int start, int end) {
        long bits = ByteReader.littleEndian(bytes, start, end - start);
        boolean single = end - start == Float.BYTES;
        double value = single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (!Double.isFinite(value)) {
            return hex(bytes, start, end);
        }
        return number(single ? Float.toString((float) value) : Double.toString(value));
    }

    private static CellValue vector(byte[] bytes, int start, int end) {
        if ((end - start) % Float.BYTES != 0) {
            return hex(bytes, start, end);
        }
        StringJoiner text = new StringJoiner(",", "[", "]");
        for (int at = start; at < end; at += Float.BYTES) {
            text.add(real(bytes, at, at + Float.BYTES).text());
        }
        return new CellValue(Kind.TEXT, text.toString());
    }

    private boolean isBinary() {
        return collationId != null && collationId == Collation.BINARY.id();
    }

    /** An image lacks the zeros at the end of a BINARY value. */
    private CellValue padded(byte[] bytes, int start, int end) {
        byte[] whole = Arrays.copyOf(Arrays.copyOfRange(bytes, start, end), Math.max(wire.size(), end - start));
        return string(whole, 0, whole.length);
    }

    private CellValue string(byte[] bytes, int start, int end) {
        if (isBinary()) {
            boolean readable = IntStream.range(start, end).allMatch(i -> bytes[i] >= ' ' && bytes[i] <= '~');
            return readable
                    ? new CellValue(Kind.TEXT, new String(bytes, start, end - start, US_ASCII))
                    : hex(bytes, start, end);
        }
        // Before 8.0 no character set is logged. Text in another one is hardly ever valid as UTF-8.
        String text = BuiltInCharsets.INSTANCE.decode(
                collationId == null ? Collation.UTF8MB4_0900_AI_CI : collationId, bytes, start, end);
        return text == null ? hex(bytes, start, end) : new CellValue(Kind.TEXT, text);
    }

    /** The number stays a number where the log names no members, or where it lies outside them. */
    private CellValue named(long number) {
        boolean isEnum = wire.type() == ColumnType.ENUM;
        long last = isEnum ? number : Long.SIZE - Long.numberOfLeadingZeros(number);
        if (members == null || last > members.size() || (isEnum && number == 0)) {
            return number(Long.toUnsignedString(number));
        }
        if (isEnum) {
            return new CellValue(Kind.TEXT, members.get((int) number - 1));
        }
        StringJoiner names = new StringJoiner(",");
        for (long rest = number; rest != 0; rest &= rest - 1) {
            names.add(members.get(Long.numberOfTrailingZeros(rest)));
        }
        return new CellValue(Kind.TEXT, names.toString());
    }

    private static CellValue number(String text) {
        return new CellValue(Kind.NUMBER, text);
    }

    private static CellValue hex(byte[] bytes, int start, int end) {
        return new CellValue(Kind.HEX, HexFormat.of().withUpperCase().formatHex(bytes, start, end));
    }
}
