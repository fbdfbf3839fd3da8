package dev.baton.applier.schema.types;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.sql.ColumnSyntax;
import dev.baton.applier.schema.sql.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the server makes of a type's name and arguments. The fields are those of {@link ColumnDefinition}. */
public record DataType(
        String sqlType,
        WireType wire,
        Collation collation,
        int precision,
        @Nullable Integer scale,
        List<String> members) {
    /** In the order of their numbers in WKB. */
    public static final List<String> GEOMETRY_KINDS = List.of(
            "GEOMETRY",
            "POINT",
            "LINESTRING",
            "POLYGON",
            "MULTIPOINT",
            "MULTILINESTRING",
            "MULTIPOLYGON",
            "GEOMCOLLECTION");

    private static final int MAX_ROW_BYTES = 65_535;
    private static final int MAX_FLOAT_BITS = 24;
    private static final List<String> BLOB_SIZES = List.of("tiny", "", "medium", "long");

    /** @throws IllegalArgumentException with a clause that says what is wrong */
    public static DataType of(
            String name, List<String> arguments, Collation collation, boolean unsigned, boolean oldLayout) {
        DataType data = of(name, arguments, collation);
        ColumnType type = data.wire.type();
        if (unsigned
                && !(type.isInteger() || Set.of("decimal", "float", "double").contains(name))) {
            throw new IllegalArgumentException("only a number can be UNSIGNED");
        }
        if (oldLayout) {
            if (!Set.of("time", "datetime", "timestamp").contains(name) || data.wire.size() > 0) {
                throw new IllegalArgumentException(
                        "only TIME, DATETIME and TIMESTAMP have a pre-5.6 form, which has no fraction");
            }
            return plain("pre-5.6 " + name, new WireType(ColumnType.valueOf("OLD_" + type), 0));
        }
        return unsigned
                ? new DataType(
                        data.sqlType + " unsigned", data.wire, data.collation, data.precision, data.scale, data.members)
                : data;
    }

    private static DataType of(String name, List<String> arguments, Collation collation) {
        String typed = arguments.isEmpty() ? name : name + "(" + String.join(",", arguments) + ")";
        if (arguments.size() > (Set.of("decimal", "float", "double").contains(name) ? 2 : 1)
                && !Set.of("enum", "set").contains(name)) {
            throw new IllegalArgumentException("it has too many arguments");
        }
        return switch (name) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "date", "year" -> {
                argument(arguments, 0, 0, 0, 255, "a display width");
                yield plain(name, new WireType(named(name), 0));
            }
            case "time", "datetime", "timestamp" ->
                plain(typed, new WireType(named(name), argument(arguments, 0, 0, 0, 6, "the fraction's digits")));
            case "bit" -> plain(typed, new WireType(ColumnType.BIT, argument(arguments, 0, 1, 1, 64, "the bits")));
            case "decimal" -> decimal(arguments);
            case "float", "double" -> real(name, typed, arguments);
            case "char", "varchar" -> string(typed, named(name), arguments, collation);
            case "binary" -> string(typed, ColumnType.CHAR, arguments, Collation.BINARY);
            case "varbinary" -> string(typed, ColumnType.VARCHAR, arguments, Collation.BINARY);
            case "tinytext", "text", "mediumtext", "longtext" -> blob(name, arguments, collation);
            case "tinyblob", "blob", "mediumblob", "longblob" -> blob(name, arguments, Collation.BINARY);
            case "enum", "set" -> members(typed, named(name), arguments, collation);
            case "json" -> plain(name, new WireType(ColumnType.JSON, 4));
            case "vector" -> {
                int dimensions = argument(arguments, 0, 2048, 1, 16_383, "the dimensions");
                WireType wire = new WireType(ColumnType.VECTOR, 4);
                yield new DataType("vector(" + dimensions + ")", wire, Collation.BINARY, dimensions, null, List.of());
            }
            default -> {
                if (!GEOMETRY_KINDS.contains(name.toUpperCase(Locale.ROOT))) {
                    throw new IllegalArgumentException("MySQL has no type " + name.toUpperCase(Locale.ROOT));
                }
                yield plain(name, new WireType(ColumnType.GEOMETRY, 4));
            }
        };
    }

    public ColumnDefinition column(
            String name, boolean unsigned, boolean nullable, @Nullable Long srid, ColumnDefinition.Filling filling) {
        return new ColumnDefinition(
                name, sqlType, wire, unsigned, nullable, collation, precision, scale, members, srid, filling, false,
                members, false, null, List.of());
    }

    /** The collation that a column has if it holds text. See {@link #collationOf(String, String, Collation, Collation)}. */
    public static Collation collationOf(ColumnSyntax column, Collation inherited, Collation utf8mb4) {
        Collation named = collationOf(column.charset(), column.collation(), inherited, utf8mb4);
        return column.binaryCollation() && column.collation().isEmpty() && !named.equals(Collation.BINARY)
                ? collationOf("", named.charset() + "_bin", named, utf8mb4)
                : named;
    }

    /**
     * What CHARACTER SET and COLLATE come to. Either may be empty.
     *
     * @param utf8mb4 the session's {@code default_collation_for_utf8mb4}
     */
    public static Collation collationOf(String charset, String collation, Collation inherited, Collation utf8mb4) {
        Collation found = charset.isEmpty()
                ? inherited
                : charset.equals("utf8mb4") ? utf8mb4 : BuiltInCharsets.defaultOf(charset);
        if (found == null) {
            throw new IllegalArgumentException("MySQL has no character set " + charset);
        }
        found = collation.isEmpty() ? found : BuiltInCharsets.named(collation);
        if (found == null) {
            throw new IllegalArgumentException("MySQL has no collation " + collation);
        }
        return found;
    }

    private static DataType decimal(List<String> arguments) {
        int precision = argument(arguments, 0, 10, 1, 65, "the precision");
        int scale = argument(arguments, 1, 0, 0, Math.min(precision, 30), "the scale");
        return plain("decimal(" + precision + "," + scale + ")", new WireType(ColumnType.DECIMAL, precision, scale));
    }

    private static DataType real(String name, String typed, List<String> arguments) {
        if (arguments.size() == 1 && name.equals("float")) {
            // FLOAT(p) only picks one of the two types.
            boolean single = argument(arguments, 0, 0, 0, 53, "the bits") <= MAX_FLOAT_BITS;
            return of(single ? "float" : "double", List.of(), Collation.BINARY);
        } else if (arguments.size() == 1) {
            throw new IllegalArgumentException("DOUBLE takes both M and D, or neither");
        }
        boolean single = name.equals("float");
        int width = argument(arguments, 0, single ? 12 : 22, 1, 255, "M");
        Integer scale = arguments.isEmpty() ? null : argument(arguments, 1, 0, 0, Math.min(width, 30), "D");
        WireType wire = new WireType(named(name), single ? Float.BYTES : Double.BYTES);
        return new DataType(typed, wire, Collation.BINARY, width, scale, List.of());
    }

    private static DataType string(String typed, ColumnType type, List<String> arguments, Collation collation) {
        if (type == ColumnType.VARCHAR && arguments.isEmpty()) {
            throw new IllegalArgumentException("it needs a length");
        }
        int width = collation.maxCharacterBytes();
        int length = argument(arguments, 0, 1, 0, type == ColumnType.CHAR ? 255 : MAX_ROW_BYTES / width, "the length");
        return new DataType(typed, new WireType(type, length * width), collation, 0, null, List.of());
    }

    /** With a length, it is the smallest size that holds so many characters. */
    private static DataType blob(String name, List<String> arguments, Collation collation) {
        String family = name.substring(name.length() - "text".length());
        long bytes =
                (long) argument(arguments, 0, 0, 0, Integer.MAX_VALUE, "the length") * collation.maxCharacterBytes();
        int size = bytes == 0
                ? BLOB_SIZES.indexOf(name.replace(family, "")) + 1
                : Math.min(4, (Long.SIZE - Long.numberOfLeadingZeros(bytes) + 7) / 8);
        return new DataType(
                BLOB_SIZES.get(size - 1) + family, new WireType(ColumnType.BLOB, size), collation, 0, null, List.of());
    }

    private static DataType members(String typed, ColumnType type, List<String> arguments, Collation collation) {
        int count = arguments.size();
        if (count == 0 || !arguments.stream().allMatch(SqlText::isString)) {
            throw new IllegalArgumentException("it needs its members, each in quotes");
        }
        if (count > (type == ColumnType.SET ? Long.SIZE : 65_535)) {
            throw new IllegalArgumentException("it has too many members");
        }
        List<String> members = arguments.stream()
                .map(member -> Sql.unquoteString(member))
                .map(member -> collation.equals(Collation.BINARY) ? member : member.replaceFirst("(?<! ) ++\\z", ""))
                .toList();
        return new DataType(typed, WireType.ofMembers(type, count), collation, 0, null, members);
    }

    private static DataType plain(String sqlType, WireType wire) {
        return new DataType(sqlType, wire, Collation.BINARY, 0, null, List.of());
    }

    private static ColumnType named(String name) {
        return ColumnType.valueOf(name.toUpperCase(Locale.ROOT));
    }

    private static int argument(List<String> arguments, int index, int usual, int min, int max, String what) {
        return index < arguments.size() ? number(arguments.get(index), min, max, what) : usual;
    }

    public static int number(String text, int min, int max, String what) {
        long number = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
        if (number < min || number > max) {
            throw new IllegalArgumentException(what + " must be a number from " + min + " to " + max);
        }
        return (int) number;
    }
}
