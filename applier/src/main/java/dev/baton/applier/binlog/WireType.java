package dev.baton.applier.binlog;

/**
 * How a column's values are laid out in a row image.
 *
 * @param size CHAR and VARCHAR: the most bytes. BLOB, JSON, GEOMETRY and VECTOR: the bytes of the length. ENUM, SET,
 *     FLOAT and DOUBLE: the bytes of a value. BIT: bits. DECIMAL: the precision. TIME, DATETIME and TIMESTAMP: the
 *     digits of the fraction. Otherwise 0
 * @param scale DECIMAL's; otherwise 0
 */
public record WireType(ColumnType type, int size, int scale) {
    private static final int DIGITS_PER_GROUP = 9;
    private static final int LONG_CHAR_BITS = 0x30;

    public WireType(ColumnType type, int size) {
        this(type, size, 0);
    }

    /** An ENUM or a SET of so many members. */
    public static WireType ofMembers(ColumnType type, int count) {
        if (type == ColumnType.ENUM) {
            return new WireType(type, count < 256 ? 1 : 2);
        }
        return new WireType(type, count > 32 ? 8 : (count + 7) / 8);
    }

    /** The bytes of the length that precedes a value, or 0 if all values are {@link #fixedLength()} long. */
    public int prefixLength() {
        return switch (type) {
            case CHAR, VARCHAR -> size > 255 ? 2 : 1;
            case BLOB, JSON, GEOMETRY, VECTOR -> size;
            default -> 0;
        };
    }

    /** The most bytes that a string of this type holds. */
    public long maxBytes() {
        return type == ColumnType.BLOB ? (1L << (8 * size)) - 1 : size;
    }

    public int fixedLength() {
        return switch (type) {
            case TINYINT, YEAR -> 1;
            case SMALLINT -> 2;
            case MEDIUMINT, DATE, OLD_TIME -> 3;
            case INT, FLOAT, OLD_TIMESTAMP -> 4;
            case BIGINT, DOUBLE, OLD_DATETIME -> 8;
            case TIME -> 3 + (size + 1) / 2;
            case TIMESTAMP -> 4 + (size + 1) / 2;
            case DATETIME -> 5 + (size + 1) / 2;
            case BIT -> (size + 7) / 8;
            case ENUM, SET -> size;
            case DECIMAL -> decimalLength(size - scale) + decimalLength(scale);
            case CHAR, VARCHAR, BLOB, JSON, GEOMETRY, VECTOR -> 0;
        };
    }

    /** The bytes that so many decimal digits take on one side of the point. */
    public static int decimalLength(int digits) {
        return digits / DIGITS_PER_GROUP * 4 + (digits % DIGITS_PER_GROUP + 1) / 2;
    }

    /** Reads one column's part of a table map's metadata. */
    static WireType read(int code, ByteReader metadata) {
        ColumnType type = ColumnType.of(code);
        WireType wire = switch (type) {
            case FLOAT, DOUBLE, BLOB, JSON, GEOMETRY, VECTOR, TIME, DATETIME, TIMESTAMP ->
                new WireType(type, metadata.u8());
            case VARCHAR -> new WireType(type, metadata.u16());
            case BIT -> new WireType(type, metadata.u8() + 8 * metadata.u8());
            case DECIMAL -> new WireType(type, metadata.u8(), metadata.u8());
            case CHAR, ENUM, SET -> {
                // The real type comes first, with the length's high bits inverted into it.
                int real = metadata.u8();
                int highBits = (~real & LONG_CHAR_BITS) << 4;
                yield new WireType(ColumnType.of(real | LONG_CHAR_BITS), highBits | metadata.u8());
            }
            default -> new WireType(type, 0);
        };
        if (!wire.isPossible()) {
            throw ByteReader.damaged("it describes an impossible " + wire.type + " column");
        }
        return wire;
    }

    private boolean isPossible() {
        return switch (type) {
            case BLOB, JSON, GEOMETRY, VECTOR -> size >= 1 && size <= 4;
            case TIME, DATETIME, TIMESTAMP -> size <= 6;
            case BIT -> size >= 1 && size <= 64;
            case ENUM -> size == 1 || size == 2;
            case SET -> size >= 1 && size <= 8;
            case DECIMAL -> size >= 1 && size <= 65 && scale <= Math.min(size, 30);
            default -> true;
        };
    }

    /** Writes this column's parts of a table map. */
    void write(ByteSink codes, ByteSink metadata) {
        boolean asChar = type.hasMembers();
        codes.u8(asChar ? ColumnType.CHAR.code() : type.code());
        switch (type) {
            case FLOAT, DOUBLE, BLOB, JSON, GEOMETRY, VECTOR, TIME, DATETIME, TIMESTAMP -> metadata.u8(size);
            case VARCHAR -> metadata.littleEndian(size, 2);
            case BIT -> metadata.u8(size % 8).u8(size / 8);
            case DECIMAL -> metadata.u8(size).u8(scale);
            case CHAR, ENUM, SET ->
                metadata.u8(type.code() ^ (size >> 4 & LONG_CHAR_BITS)).u8(size);
            default -> {}
        }
    }
}
