package dev.baton.applier.write.rows.sql;

import static dev.baton.applier.binlog.ByteReader.bigEndian;
import static dev.baton.applier.binlog.ByteReader.littleEndian;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.plan.types.RealColumn;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.applier.schema.types.Utf8;

/**
 * Finds the values that a replica copies into a column unchecked, but that SQL would refuse or alter. Invalid bytes in
 * character sets other than UTF-8 and ASCII are left to the server, whose strict mode refuses them.
 */
final class Storable {
    static final String EMPTY_GEOMETRY = "an empty geometry";

    private final ColumnDefinition column;
    private final WireType wire;
    private final boolean hasCheckedCharset;
    private final Utf8 utf8;
    private final RealColumn real;

    Storable(ColumnDefinition column) {
        this.column = column;
        wire = column.wire();
        String charset = column.collation().charset();
        hasCheckedCharset = charset.startsWith("utf8") || charset.equals("ascii");
        utf8 = new Utf8(column.collation().maxCharacterBytes());
        real = new RealColumn(column);
    }

    void check(byte[] bytes, int start, int end) {
        switch (wire.type()) {
            case CHAR, VARCHAR, BLOB -> {
                if (hasCheckedCharset) {
                    int characters = utf8.count(bytes, start, end);
                    refuseIf(characters == Charsets.ILL_FORMED, "bytes that are invalid in its character set");
                    refuseIf(
                            wire.type() != ColumnType.BLOB
                                    && characters
                                            > wire.size() / column.collation().maxCharacterBytes(),
                            "more characters than its length");
                }
            }
            case ENUM ->
                refuseIf(
                        littleEndian(bytes, start, end - start)
                                > column.members().size(),
                        "an index beyond its members");
            case SET ->
                refuseIf(
                        Long.SIZE - Long.numberOfLeadingZeros(littleEndian(bytes, start, end - start))
                                > column.members().size(),
                        "a bit beyond its members");
            case DECIMAL ->
                refuseIf(
                        column.unsigned()
                                && Decimals.read(bytes, start, wire.size(), wire.scale())
                                                .signum()
                                        < 0,
                        "a negative number");
            case TIME, DATETIME, TIMESTAMP -> refuseIf(hasHiddenDigit(bytes, start, end), "a hidden fraction digit");
            case GEOMETRY -> refuseIf(start == end, EMPTY_GEOMETRY);
            default -> {}
        }
    }

    /** The number to send so that the column stores this one. */
    double real(double value) {
        refuseIf(!Double.isFinite(value), "a number that is not finite");
        refuseIf(column.unsigned() && value < 0, "a negative number");
        if (column.scale() == null) {
            return value;
        }
        // The server rounds the fraction to D digits, then checks the range. A FLOAT may round to just outside it.
        double rounded = real.round(value);
        double clamped = real.clamp(rounded);
        refuseIf(Double.compare(real.stored(value), value) != 0, "a number with more digits than it declares");
        return clamped == rounded ? value : clamped;
    }

    /** Whether the server can compare the column with this string. With invalid bytes it raises an error. */
    boolean isComparable(Cells cells, int index) {
        return !hasCheckedCharset
                || utf8.count(cells.bytes(), cells.contentStart(index), cells.end(index)) != Charsets.ILL_FORMED;
    }

    /** A fraction is stored in pairs of digits, so an odd precision has room for one more. */
    private boolean hasHiddenDigit(byte[] bytes, int start, int end) {
        if (wire.size() % 2 == 0) {
            return false;
        }
        int length = (wire.size() + 1) / 2;
        long fraction = bigEndian(bytes, end - length, length);
        boolean negativeTime = wire.type() == ColumnType.TIME && bytes[start] >= 0;
        return (negativeTime && fraction != 0 ? (1L << (8 * length)) - fraction : fraction) % 10 != 0;
    }

    private static void refuseIf(boolean unstorable, String kind) {
        if (unstorable) {
            throw new UnstorableException(kind);
        }
    }
}
