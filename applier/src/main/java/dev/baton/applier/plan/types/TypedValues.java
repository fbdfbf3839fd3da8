package dev.baton.applier.plan.types;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.schema.types.TextCells;
import dev.baton.applier.support.Printable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a column can hold a value that someone has typed, and has {@link TextCells} encode it. */
public final class TypedValues {
    private static final Pattern BYTES = Pattern.compile("(?i)X'((?:\\p{XDigit}{2})*+)'|0x((?:\\p{XDigit}{2})++)");
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][-+]?\\d{1,3})?");
    private static final String DATE = "\\d{4}-(0?\\d|1[0-2])-([0-2]?\\d|3[01])";
    private static final String MINUTES = ":[0-5]\\d:[0-5]\\d";

    private TypedValues() {}

    /**
     * The value's form in a row image, with its length prefix, or null for NULL.
     *
     * @param typed as MySQL prints it, an SQL string in quotes, or bytes as {@code X'00FF'}
     * @throws IllegalArgumentException if the column cannot hold it
     */
    public static byte @Nullable [] encode(ColumnDefinition column, String typed) {
        try {
            if (typed.equalsIgnoreCase("NULL")) {
                require(column.nullable(), "the column is NOT NULL");
                return null;
            }
            ByteSink out = new ByteSink();
            TextCells.write(column, asPrinted(column, typed), out);
            return out.toArray();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Printable.of(typed) + " is no value of " + TypeNames.declared(column) + ": " + e.getMessage() + ".",
                    e);
        } catch (StopException e) {
            throw new IllegalArgumentException(
                    Printable.of(typed) + " is no value of " + TypeNames.of(column) + ".", e);
        }
    }

    private static byte[] asPrinted(ColumnDefinition column, String typed) {
        Matcher hex = BYTES.matcher(typed);
        byte[] bytes = hex.matches() ? HexFormat.of().parseHex(hex.group(hex.group(1) == null ? 2 : 1)) : null;
        String text = SqlText.isString(typed) ? Sql.unquoteString(typed) : typed;
        WireType wire = column.wire();
        return switch (wire.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> ascii(whole(text, min(column), max(column)));
            case YEAR ->
                ascii(text.matches("0+") ? 0 : whole(text, BigInteger.valueOf(1901), BigInteger.valueOf(2155)));
            case DECIMAL -> ascii(decimal(column, number(column, text)).toPlainString());
            case FLOAT, DOUBLE -> ascii(real(column, text));
            case BIT -> bits(wire, bytes == null ? text : new BigInteger(1, bytes).toString());
            case DATE, TIME, DATETIME, TIMESTAMP, OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP -> ascii(temporal(wire, text));
            case CHAR, VARCHAR, BLOB -> string(column, bytes, text);
            case ENUM, SET -> ascii(members(column, text, SqlText.isString(typed)));
            case JSON -> (typed.startsWith("'") ? text : typed).getBytes(UTF_8);
            case VECTOR -> vector(column, bytes, text);
            case GEOMETRY -> geometry(column, bytes);
        };
    }

    static BigInteger min(ColumnDefinition integer) {
        return integer.unsigned() ? BigInteger.ZERO : max(integer).not();
    }

    public static BigInteger max(ColumnDefinition integer) {
        return ones(8 * integer.wire().fixedLength() - (integer.unsigned() ? 0 : 1));
    }

    public static BigInteger ones(int count) {
        return BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE);
    }

    private static BigInteger whole(String text, BigInteger min, BigInteger max) {
        BigInteger value = text.matches("[-+]?\\d{1,30}") ? new BigInteger(text) : max.add(BigInteger.ONE);
        require(
                value.compareTo(min) >= 0 && value.compareTo(max) <= 0,
                "it takes whole numbers from " + min + " to " + max);
        return value;
    }

    private static BigDecimal number(ColumnDefinition column, String text) {
        require(NUMBER.matcher(text).matches(), "it takes numbers such as 1234.5");
        BigDecimal value = new BigDecimal(text);
        require(value.signum() >= 0 || !column.unsigned(), "it takes no negative numbers");
        return value;
    }

    /** Rounds, as the source does on insert. */
    private static BigDecimal decimal(ColumnDefinition column, BigDecimal value) {
        BigDecimal stored = value.setScale(column.wire().scale(), RoundingMode.HALF_UP);
        require(stored.precision() <= column.wire().size(), "it has too many digits before the point");
        return stored;
    }

    private static double real(ColumnDefinition column, String text) {
        number(column, text);
        RealColumn real = new RealColumn(column);
        double rounded = real.round(Double.parseDouble(text));
        // The largest FLOAT is printed rounded upwards.
        boolean nearLimit = column.wire().type() == ColumnType.FLOAT && (float) real.clamp(rounded) == (float) rounded;
        require(real.clamp(rounded) == rounded || nearLimit, "it is out of range");
        return real.stored(Double.parseDouble(text));
    }

    private static byte[] bits(WireType wire, String text) {
        String digits = text.matches("[bB]'[01]+'") ? new BigInteger(text.replaceAll("[^01]", ""), 2).toString() : text;
        long value = whole(digits, BigInteger.ZERO, ones(wire.size())).longValue();
        return new ByteSink().bigEndian(value, wire.fixedLength()).toArray();
    }

    private static String temporal(WireType wire, String text) {
        String fraction =
                wire.size() == 0 ? "(\\.0{1,6})?" : "(\\.\\d{1," + wire.size() + "}0{0," + (6 - wire.size()) + "})?";
        String digits = wire.size() == 0 ? "" : "." + "f".repeat(wire.size());
        switch (wire.type()) {
            case DATE -> require(text.matches(DATE), "write it as YYYY-MM-DD");
            case TIME, OLD_TIME ->
                require(
                        text.matches("-?(([0-7]?\\d?\\d|8[0-2]\\d|83[0-8])" + MINUTES + fraction + ")")
                                && !text.matches("-?838:59:59\\.0*[1-9].*"),
                        "write it as hh:mm:ss" + digits + ", up to 838:59:59");
            default ->
                require(
                        text.matches(DATE + "([ T]([01]?\\d|2[0-3])" + MINUTES + fraction + ")?"),
                        "write it as YYYY-MM-DD hh:mm:ss" + digits);
        }
        if (wire.type() == ColumnType.TIMESTAMP || wire.type() == ColumnType.OLD_TIMESTAMP) {
            require(
                    !text.matches(".*[1-9].*") || isInstant(text),
                    "it takes real times from 1970 to January 2038, in UTC");
        }
        return text;
    }

    private static boolean isInstant(String text) {
        int[] fields = Arrays.copyOf(
                Stream.of(text.split("\\D", -1)).mapToInt(Integer::parseInt).toArray(), 6);
        try {
            long second = LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5])
                    .toEpochSecond(ZoneOffset.UTC);
            return second > 0 && second <= Integer.MAX_VALUE;
        } catch (DateTimeException e) {
            return false;
        }
    }

    private static byte[] string(ColumnDefinition column, byte @Nullable [] bytes, String text) {
        Collation collation = column.collation();
        boolean binary = collation.equals(Collation.BINARY);
        String characters = bytes == null || binary
                ? text
                : BuiltInCharsets.INSTANCE.decode(collation.id(), bytes, 0, bytes.length);
        if (characters == null) {
            throw new IllegalArgumentException("these bytes are no text in its character set");
        }
        String kept =
                column.wire().type() == ColumnType.CHAR && !binary ? characters.replaceFirst(" +$", "") : characters;
        byte[] stored =
                bytes != null && kept.equals(characters) ? bytes : BuiltInCharsets.INSTANCE.encode(collation, kept);
        if (stored == null) {
            throw new IllegalArgumentException("its character set lacks one of the characters");
        }
        boolean inBytes = binary || column.wire().type() == ColumnType.BLOB;
        require(
                (inBytes ? stored.length : kept.codePointCount(0, kept.length())) <= capacity(column, 1),
                "it is too long");
        return stored;
    }

    /** How many characters of so many bytes a string column holds. */
    public static long capacity(ColumnDefinition column, int characterBytes) {
        WireType wire = column.wire();
        int reserved = wire.type() == ColumnType.BLOB ? 1 : column.collation().maxCharacterBytes();
        return wire.maxBytes() / Math.max(characterBytes, reserved);
    }

    /** As in SQL, a name comes first, and a bare number that is no name stands for a position or for bits. */
    private static BigInteger members(ColumnDefinition column, String text, boolean quoted) {
        List<String> members = column.members();
        boolean isEnum = column.wire().type() == ColumnType.ENUM;
        if (!quoted && text.matches("\\d+") && !members.contains(text)) {
            return whole(text, BigInteger.ZERO, isEnum ? BigInteger.valueOf(members.size()) : ones(members.size()));
        }
        BigInteger number = BigInteger.ZERO;
        for (String name : isEnum ? new String[] {text} : text.split(",", -1)) {
            int position = members.indexOf(name);
            require(position >= 0 || (!isEnum && text.isEmpty()), "it has no such member");
            if (position >= 0) {
                number = isEnum ? BigInteger.valueOf(position + 1L) : number.setBit(position);
            }
        }
        return number;
    }

    private static byte[] vector(ColumnDefinition column, byte @Nullable [] bytes, String text) {
        ByteSink floats = new ByteSink();
        if (bytes == null) {
            for (String item : text.replaceAll("^\\[|]$|\\s", "").split(",", -1)) {
                require(NUMBER.matcher(item).matches(), "write it as [1,2.5]");
                floats.littleEndian(Float.floatToIntBits(Float.parseFloat(item)), Float.BYTES);
            }
        }
        byte[] value = bytes == null ? floats.toArray() : bytes;
        require(
                value.length % Float.BYTES == 0 && value.length <= Float.BYTES * column.precision(),
                "it takes up to " + column.precision() + " numbers of four bytes");
        return value;
    }

    private static byte[] geometry(ColumnDefinition column, byte @Nullable [] bytes) {
        if (bytes == null) {
            throw new IllegalArgumentException("write what SELECT HEX(column) gives as X'...'");
        }
        Geometries check = new Geometries(Geometries.kindOf(column), column.srid(), false);
        require(check.convert(bytes, 0, bytes.length, new ByteSink()), "it is of another kind or SRID");
        return bytes;
    }

    private static byte[] ascii(Object value) {
        return value.toString().getBytes(US_ASCII);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
