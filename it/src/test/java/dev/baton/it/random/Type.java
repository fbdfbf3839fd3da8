package dev.baton.it.random;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A column type, and the few values that its column takes: limits, and values that a key may hold equal. */
record Type(String sql, Family family, List<String> values) {
    enum Family {
        INTEGER,
        STRING,
        /** Any other type that a key can hold whole. */
        SCALAR,
        /** Keys hold a prefix only. */
        BLOB,
        JSON,
        /** Geometry and VECTOR. */
        OPAQUE
    }

    private static final List<String> COLLATIONS = words("""
            utf8mb4_0900_ai_ci|utf8mb4_0900_ai_ci|utf8mb4_0900_ai_ci|utf8mb4_0900_as_ci|utf8mb4_0900_as_cs
            utf8mb4_0900_bin|utf8mb4_bin|utf8mb4_general_ci|utf8mb4_unicode_ci|utf8mb4_unicode_520_ci
            utf8mb4_turkish_ci|utf8mb4_da_0900_ai_ci|utf8mb3_general_ci|latin1_swedish_ci|latin1_german2_ci
            latin1_general_cs|latin1_bin|cp1250_general_ci|gb18030_chinese_ci|utf16_bin|utf16le_general_ci|utf32_bin""");
    private static final List<String> ASCII =
            words("'a'|'A'|'a '|'b'|'B'|'ab'|'aB'|'abc'|'abd'|'ss'|'ae'|'aa'|'i'|'I'|''|' '|'0'|'x''\\\\'");
    private static final List<String> BEYOND_ASCII = words("'á'|'ä'|'Ä'|'ß'|'ü'|'y'|'a\\0'|'a\\t'|'áb'");
    private static final List<String> BYTES =
            words("X''|X'00'|X'61'|X'41'|X'6100'|X'6120'|X'6162'|X'616200'|X'FF'|X'FFFE80'|X'275C'|X'20'");
    private static final List<String> DOCUMENTS = words("""
            '1'|'1.0'|'null'|'"a"'|'[]'|'{}'|'[1, [2, 3], "long enough to patch"]'
            '{"a": 1, "b": [1, 2, 3], "c": "long enough to patch"}'|'{"a": "text", "b": [true, -0.0, 1e308]}'
            '{"a": 18446744073709551615, "b": [-9223372036854775808, 32768, "é😀"]}'
            JSON_OBJECT('a', 1.50, 'b', JSON_ARRAY(DATE'2020-02-29', TIME'-01:02:03.5', X'00FF'))
            JSON_OBJECT('a', 0, 'b', JSON_ARRAY(1, 2), 'c', REPEAT('x', 70000))""");
    private static final List<Type> SCALARS = List.of(
            scalar("DECIMAL(5,2)", "0|0.01|-0.01|1|1.5|999.99|-999.99"),
            scalar("DECIMAL(18,9)", "0|1|-1|0.000000001|999999999.999999999|-999999999.999999999"),
            scalar("DECIMAL(65,30)", "0|1|-1e-30|%1$s|-%1$s".formatted("9".repeat(35) + "." + "9".repeat(30))),
            scalar("FLOAT", "0|-0e0|1|0.1|7.038531e-26|1.4e-45|3.402823466e38|-3.402823466e38|16777217"),
            scalar("DOUBLE", "0|-0e0|1|0.1|5e-324|1.7976931348623157e308|-1.7976931348623157e308"),
            scalar("DOUBLE(8,3)", "0|1|0.125|-0.5|99999.875"),
            scalar("BIT(1)", "0|1"),
            scalar("BIT(13)", "0|1|32|256|8191"),
            scalar("BIT(64)", "0|1|32|9223372036854775808|18446744073709551615"),
            scalar("YEAR", "0|1901|2000|2024|2155"),
            scalar("DATE", "'0000-00-00'|'1000-01-01'|'2024-02-29'|'2023-02-31'|'2024-00-00'|'9999-12-31'"),
            scalar("TIME", "'00:00:00'|'-00:00:01'|'12:00:00'|'838:59:59'|'-838:59:59'"),
            scalar("TIME(1)", "'00:00:00'|'-00:00:00.1'|'00:00:00.1'|'-01:00:00.9'|'838:59:59'"),
            scalar("TIME(4)", "'00:00:00'|'-00:00:00.0001'|'23:59:59.9999'|'-838:59:58.9999'"),
            scalar("TIME(6)", "'00:00:00'|'-00:00:00.000001'|'00:00:00.000032'|'-838:59:59'"),
            scalar("DATETIME", "'0000-00-00'|'1000-01-01'|'2023-02-31 01:00:00'|'9999-12-31 23:59:59'"),
            scalar("DATETIME(3)", "'0000-00-00'|'2024-01-01'|'2024-01-01 00:00:00.001'|'9999-12-31 23:59:59.999'"),
            scalar("DATETIME(6)", "'0000-00-00'|'2024-01-01 00:00:00.000001'|'9999-12-31 23:59:59.999999'"),
            scalar("TIMESTAMP", "'0000-00-00'|'1970-01-01 00:00:01'|'2024-10-27 01:30:00'|'2038-01-19 03:14:07'"),
            scalar("TIMESTAMP(5)", "'0000-00-00'|'1970-01-01 00:00:01.00001'|'2038-01-19 03:14:07.99999'"),
            scalar("ENUM('b','1','','é','a')", "'a'|'b'|'1'|''|'é'"),
            scalar("SET('a','b','c','d','e','f','g','h','2')", "''|'a'|'a,b'|'f'|'2'|'a,b,c,d,e,f,g,h,2'"));
    private static final Type GEOMETRY = new Type("GEOMETRY", Family.OPAQUE, words("""
            POINT(0, 0)|POINT(-0e0, 1e308)|ST_GeomFromText('LINESTRING(0 0, 1 1)', 4326)
            ST_GeomFromText('POLYGON((0 0, 1 0, 1 1, 0 0))')|ST_GeomFromText('GEOMETRYCOLLECTION EMPTY')"""));
    private static final Type VECTOR =
            new Type("VECTOR(3)", Family.OPAQUE, words("TO_VECTOR('[0]')|TO_VECTOR('[1, -0.0, 3e38]')"));

    static Type any(Dice dice, boolean hasVectors) {
        return switch (dice.between(0, 11)) {
            case 0, 1 -> integer(dice);
            case 2, 3 -> string(dice);
            case 4, 5 -> blob(dice);
            case 6, 7 -> new Type("JSON", Family.JSON, DOCUMENTS);
            case 8 -> dice.percent(50) && hasVectors ? VECTOR : GEOMETRY;
            default -> dice.pick(SCALARS);
        };
    }

    /** Values for a type as SHOW COLUMNS prints it. Not all of them need fit. */
    static Type shown(Dice dice, String sql) {
        String name = sql.replaceFirst("(?s)[ (].*", "").toUpperCase(Locale.ROOT);
        List<String> scalars = SCALARS.stream()
                .filter(type -> type.sql.replaceFirst("\\(.*", "").equals(name))
                .flatMap(type -> type.values.stream())
                .toList();
        if (name.matches("ENUM|SET")) {
            return scalar(sql, "0|1|1|2|2|3|256|'a'|18446744073709551615");
        } else if (!scalars.isEmpty()) {
            return new Type(sql, Family.SCALAR, scalars);
        } else if (name.matches("(TINY|SMALL|MEDIUM|BIG)?INT")) {
            return integer(dice);
        } else if (name.matches(".*(CHAR|TEXT)")) {
            return new Type(
                    sql, Family.STRING, dice.percent(70) ? texts(dice) : words("'表'|'ソ\\\\'|'😀'|'я'|'€'|'¥'|'a'"));
        } else if (name.matches(".*(BINARY|BLOB)")) {
            return new Type(sql, Family.STRING, BYTES);
        }
        return name.equals("JSON") ? new Type(sql, Family.JSON, DOCUMENTS) : name.equals("VECTOR") ? VECTOR : GEOMETRY;
    }

    static Type forKey(Dice dice) {
        return dice.percent(45) ? integer(dice) : dice.percent(70) ? string(dice) : dice.pick(SCALARS);
    }

    static Type integer(Dice dice) {
        int size = dice.between(0, 4);
        int bits = List.of(8, 16, 24, 32, 64).get(size);
        boolean unsigned = dice.percent(40);
        BigInteger limit = BigInteger.TWO.pow(unsigned ? bits : bits - 1);
        List<String> values = new ArrayList<>(words("0|1|2|3|4|5|6|32"));
        values.add(limit.subtract(BigInteger.ONE).toString());
        values.add((unsigned ? limit.shiftRight(1) : limit.negate()).toString());
        String name = words("TINYINT|SMALLINT|MEDIUMINT|INT|BIGINT").get(size);
        return new Type(name + (unsigned ? " UNSIGNED" : ""), Family.INTEGER, values);
    }

    static Type counter() {
        return new Type("BIGINT", Family.INTEGER, words("0|1|2|3|4|5|6|7|8|9|10|11"));
    }

    static Type string(Dice dice) {
        String length = "(" + dice.pick("3", "8", "64", "100") + ")";
        if (dice.percent(15)) {
            return new Type(dice.pick("BINARY", "VARBINARY") + length, Family.STRING, BYTES);
        }
        String sql = dice.pick("CHAR", "VARCHAR", "VARCHAR") + length + " COLLATE " + dice.pick(COLLATIONS);
        return new Type(sql, Family.STRING, texts(dice));
    }

    static Type blob(Dice dice) {
        String size = dice.pick("TINY", "", "MEDIUM", "LONG");
        boolean binary = dice.percent(40);
        List<String> values = new ArrayList<>(binary ? BYTES : texts(dice));
        values.add("REPEAT('ab', " + (size.equals("TINY") ? 30 : size.isEmpty() ? 200 : 33000) + ")");
        return new Type(size + (binary ? "BLOB" : "TEXT COLLATE " + dice.pick(COLLATIONS)), Family.BLOB, values);
    }

    /** A key beyond ASCII ends all reordering around it, so half of the columns have none. */
    private static List<String> texts(Dice dice) {
        List<String> values = new ArrayList<>(ASCII.subList(0, 3));
        values.addAll(dice.some(8, ASCII));
        values.addAll(dice.some(dice.percent(50) ? 0 : 4, BEYOND_ASCII));
        return values;
    }

    boolean fitsKeyWhole() {
        return family == Family.INTEGER || family == Family.STRING || family == Family.SCALAR;
    }

    private static Type scalar(String sql, String values) {
        return new Type(sql, Family.SCALAR, words(values));
    }

    static List<String> words(String text) {
        return List.of(text.split("[|\n]"));
    }
}
