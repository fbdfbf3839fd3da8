package dev.baton.it.types;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table whose column c has one type on the source and another on the target.
 *
 * @param values SQL expressions, one for each row
 */
record TypePair(String table, String sourceType, String targetType, List<String> values) {
    static TypePair draw(String table, Random random) {
        Family source = Family.draw(random);
        Family target = random.nextInt(30) == 0 ? Family.draw(random) : source;
        String sourceType = source.drawType(random);
        String targetType =
                target.drawType(random) + (target == Family.GEOMETRY && random.nextBoolean() ? " SRID 4326" : "");
        // Two results of MySQL's cannot be had: a code unit filled up with stray bytes, and TEXT cut in a character.
        boolean narrowsText = sourceType.matches("(LONG)?TEXT.*") && targetType.startsWith("TINYTEXT");
        boolean singleByte = targetType.matches(".*(binary|latin1|ascii|cp1251)");
        if (unit(sourceType) < unit(targetType) || (narrowsText && !singleByte)) {
            return draw(table, random);
        }
        List<String> values = new ArrayList<>(source.values(sourceType));
        values.add("NULL");
        return new TypePair(table, sourceType, targetType, values);
    }

    private static int unit(String type) {
        if (type.contains("utf32")) {
            return 4;
        }
        return type.contains("utf16") || type.contains("ucs2") ? 2 : 1;
    }

    String name() {
        return PairTables.DATABASE + "." + table;
    }

    String create(String type) {
        return "CREATE TABLE %s (id INT PRIMARY KEY, c %s)".formatted(name(), type);
    }

    String insert() {
        return IntStream.range(0, values.size())
                .mapToObj(i -> "(" + i + ", " + values.get(i) + ")")
                .collect(Collectors.joining(", ", "INSERT INTO " + name() + " VALUES ", ""));
    }

    /** Shows all that the target stores, also what it does not usually print. */
    String select() {
        String expression = switch (targetType.replaceFirst("\\W.*", "")) {
            case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "DECIMAL", "DATE", "JSON" -> "CAST(c AS CHAR)";
            case "FLOAT", "DOUBLE" -> "CAST(c AS DOUBLE)";
            case "BIT", "ENUM", "SET", "YEAR" -> "CAST(c AS UNSIGNED)";
            case "TIME" -> "TIME_FORMAT(c, '%H:%i:%s.%f')";
            case "DATETIME", "TIMESTAMP" -> "DATE_FORMAT(c, '%Y-%m-%d %H:%i:%s.%f')";
            default -> "HEX(c)";
        };
        return "SELECT %s FROM %s ORDER BY id".formatted(expression, name());
    }

    @Override
    public String toString() {
        return (table + ": " + sourceType + " to " + targetType).replaceAll("'m1',[^)]*,", "'m1'...");
    }
}
