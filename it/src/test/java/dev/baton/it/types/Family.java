package dev.baton.it.types;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Column types that MySQL may convert among, with values that a lenient source bends to each type's limits. */
enum Family {
    INTEGER,
    FRACTIONAL,
    BIT,
    STRING,
    ENUM,
    SET,
    TIME,
    DATETIME,
    TIMESTAMP,
    GEOMETRY,
    OTHER;

    private static final List<String> CHARSETS = words(
            "binary binary utf8mb4 utf8mb4 utf8mb3 latin1 ascii cp1251 gbk sjis ujis gb18030 ucs2 utf16 utf16le utf32");

    /** Draws the families with the most rules most often. */
    static Family draw(Random random) {
        return pick(
                random,
                random.nextInt(5) < 3
                        ? List.of(STRING, STRING, STRING, FRACTIONAL, FRACTIONAL, INTEGER)
                        : List.of(values()));
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String drawType(Random random) {
        return switch (this) {
            case INTEGER -> pick(random, words("TINYINT SMALLINT MEDIUMINT INT BIGINT")) + drawSign(random);
            case FRACTIONAL -> drawFractional(random) + drawSign(random);
            case BIT -> "BIT(" + pick(random, List.of(1, 7, 8, 9, 16, 33, 63, 64)) + ")";
            case STRING -> drawString(random);
            case ENUM -> members(pick(random, List.of(1, 3, 255, 256, 300)));
            case SET -> members(pick(random, List.of(1, 3, 8, 9, 17, 32, 33, 64)));
            case TIME, DATETIME, TIMESTAMP -> this + "(" + random.nextInt(7) + ") NULL";
            case GEOMETRY -> pick(random, words("GEOMETRY GEOMETRY POINT LINESTRING MULTIPOINT GEOMETRYCOLLECTION"));
            case OTHER -> pick(random, words("DATE YEAR JSON"));
        };
    }

    /** SQL expressions that the type takes when {@code sql_mode} is not strict. */
    List<String> values(String type) {
        return switch (this) {
            case INTEGER, BIT ->
                words("0 1 -1 127 128 -129 255 256 32768 -32769 8388608 2147483648 -2147483649 4294967296"
                        + " 9223372036854775807 -9223372036854775808 18446744073709551615");
            case FRACTIONAL ->
                words("0 -0e0 0.1 -0.004 0.5 2.5 -1.005 1.126 2.675e0 999.995 16777217 1234567890.0123456789 2e23"
                        + " -0.333333333333333333333333333333 1e-50 3.5e38 -1e300 9007199254740993");
            case STRING ->
                List.of(
                        "''",
                        "'a'",
                        "'ab  '",
                        "'a b cdefghijklmn'",
                        "'é€😀'",
                        "'日本語のテキスト'",
                        "X'61E962'",
                        "X'6100'",
                        "X'00610020'",
                        "X'0000006100000020'",
                        "X'C3A9C3'",
                        "X'D800DC00D800'",
                        "X'8130813081'",
                        "REPEAT('é', 128)",
                        "REPEAT('a', 300)");
            case ENUM -> words("0 1 2 3 4 255 256 300");
            case SET -> words("0 1 5 128 256 65537 4294967296 9223372036854775809");
            case TIME -> words("0 '-00:00:00.000001' '-00:00:01.987654' '03:04:59.999999' '-838:59:59'");
            case DATETIME, TIMESTAMP ->
                List.of(
                        "0",
                        "'1970-01-01 00:00:01.05'",
                        "'2021-02-31 23:59:59.987654'",
                        "'2038-01-19 03:14:07.444444'");
            case GEOMETRY -> geometries(type);
            case OTHER ->
                type.equals("JSON")
                        ? List.of("'null'", "'[1, 2.0]'", "CAST(1.50 AS JSON)")
                        : words("0 2155 '2020-00-10'");
        };
    }

    private static String drawSign(Random random) {
        return random.nextInt(3) == 0 ? " UNSIGNED" : "";
    }

    private static String drawFractional(Random random) {
        String type = pick(random, words("DECIMAL DECIMAL FLOAT DOUBLE"));
        int precision = pick(random, List.of(1, 5, 10, 12, 19, 22, 30, 65));
        int scale = Math.min(precision, pick(random, List.of(0, 1, 2, 2, 9, 10, 20, 30)));
        return !type.equals("DECIMAL") && random.nextBoolean() ? type : type + "(" + precision + "," + scale + ")";
    }

    private static String drawString(Random random) {
        String type = pick(random, words("CHAR CHAR VARCHAR VARCHAR TINYTEXT TEXT LONGTEXT"));
        String length = type.endsWith("CHAR") ? "(" + pick(random, List.of(0, 1, 2, 3, 4, 8, 12, 64, 255)) + ")" : "";
        return type + length + " CHARACTER SET " + pick(random, CHARSETS);
    }

    private String members(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> "'m" + i + "'")
                .collect(Collectors.joining(",", this + "(", ")"));
    }

    private static List<String> geometries(String type) {
        return Stream.of("POINT(1 2)", "LINESTRING(0 0,1 1)", "MULTIPOINT(1 2)", "GEOMETRYCOLLECTION(POINT(1 2))")
                .filter(text -> type.equals("GEOMETRY") || text.startsWith(type))
                .flatMap(text -> Stream.of(0, 4326).map(srid -> "ST_GeomFromText('" + text + "', " + srid + ")"))
                .toList();
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
