package dev.baton.applier.target.sql;

import static dev.baton.applier.binlog.ByteReader.bigEndian;
import static dev.baton.applier.binlog.ByteReader.littleEndian;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.types.Decimals;

/**
 * Finds the values that a replica copies into a column unchecked, but that SQL would refuse or alter. Invalid bytes in
 * character sets other than UTF-8 and ASCII are left to the server, whose strict mode refuses them.
 */
final class Storable {
    static final String EMPTY_GEOMETRY = "an empty geometry";

    private static final int INVALID = -1;

    private final ColumnDefinition column;
    private final WireType wire;
    private final boolean hasCheckedCharset;

    /** The factor that makes a value of FLOAT(M,D) or DOUBLE(M,D) whole, or 0 if there is no D. */
    private final double realUnit;

    Storable(ColumnDefinition column) {
        this.column = column;
        wire = column.wire();
        String charset = column.collation().charset();
        hasCheckedCharset = charset.startsWith("utf8") || charset.equals("ascii");
        realUnit = column.scale() == null ? 0 : powerOfTen(column.scale());
    }

    void check(byte[] bytes, int start, int end) {
        switch (wire.type()) {
            case CHAR, VARCHAR, BLOB -> {
                if (hasCheckedCharset) {
                    int characters = countCharacters(bytes, start, end);
                    refuseIf(characters == INVALID, "bytes that are invalid in its character set");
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
        double limit = powerOfTen(column.precision() - column.scale()) - 1 / realUnit;
        double whole = Math.floor(value);
        double rounded = whole + Math.rint((value - whole) * realUnit) / realUnit;
        double clamped = Math.max(-limit, Math.min(limit, rounded));
        double stored = wire.type() == ColumnType.FLOAT ? (float) clamped : clamped;
        refuseIf(Double.compare(stored, value) != 0, "a number with more digits than it declares");
        return clamped == rounded ? value : clamped;
    }

    /** Whether the server can compare the column with this string. With invalid bytes it raises an error. */
    boolean isComparable(Cells cells, int index) {
        return !hasCheckedCharset
                || countCharacters(cells.bytes(), cells.contentStart(index), cells.end(index)) != INVALID;
    }

    /** A fraction is stored in pairs of digits, so an odd precision has room for one more. */
    private boolean hasHiddenDigit(byte[] bytes, int start, int end) {
        if (wire.size() % 2 == 0) {
            return false;
        }
        int length = (wire.size() + 1) / 2;
        long fraction = bigEndian(bytes, end - length, length);
        boolean negativeTime = wire.type() == ColumnType.TIME && bytes[start] >= 0;
        return (negativeTime && fraction != 0 ? (1L << 8 * length) - fraction : fraction) % 10 != 0;
    }

    /** Counts UTF-8 characters, none longer than the character set allows. */
    private int countCharacters(byte[] bytes, int start, int end) {
        int count = 0;
        for (int i = start; i < end; count++) {
            int lead = bytes[i++] & 0xFF;
            if (lead < 0x80) {
                continue;
            }
            int length = Integer.numberOfLeadingZeros(~lead << 24);
            if (length < 2 || length > column.collation().maxCharacterBytes() || i + length - 1 > end) {
                return INVALID;
            }
            int codePoint = lead & (0x7F >> length);
            for (int last = i + length - 1; i < last; i++) {
                if ((bytes[i] & 0xC0) != 0x80) {
                    return INVALID;
                }
                codePoint = codePoint << 6 | (bytes[i] & 0x3F);
            }
            int lowest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
            if (codePoint < lowest || codePoint > Character.MAX_CODE_POINT) {
                return INVALID;
            }
        }
        return count;
    }

    private static double powerOfTen(int exponent) {
        return Double.parseDouble("1e" + exponent);
    }

    private static void refuseIf(boolean unstorable, String kind) {
        if (unstorable) {
            throw new UnstorableException(kind);
        }
    }
}
