package dev.baton.it.types;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table whose column c has one type on the source and another on the target. */
record TypePair(String table, Family sourceFamily, String sourceType, Family targetFamily, String targetType) {
    static TypePair draw(String table, Random random) {
        Family source = Family.draw(random);
        Family target = random.nextInt(30) == 0 ? Family.draw(random) : source;
        String srid = target == Family.GEOMETRY && random.nextBoolean() ? " SRID 4326" : "";
        TypePair pair = new TypePair(table, source, source.drawType(random), target, target.drawType(random) + srid);
        // Given a part of a UTF-16 or UTF-32 unit, MySQL's replica fills it up from uninitialized memory.
        return unit(pair.sourceType) < unit(pair.targetType) ? draw(table, random) : pair;
    }

    private static int unit(String type) {
        if (type.contains("utf32")) {
            return 4;
        }
        return type.contains("utf16") || type.contains("ucs2") ? 2 : 1;
    }

    String create(String type) {
        return "CREATE TABLE %s (id INT PRIMARY KEY, c %s)".formatted(table, type);
    }

    String insert() {
        List<String> values = new ArrayList<>(sourceFamily.values(sourceType));
        values.add("NULL");
        return IntStream.range(0, values.size())
                .mapToObj(i -> "(" + i + ", " + values.get(i) + ")")
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
    }

    String select() {
        return "SELECT %s FROM %s ORDER BY id".formatted(targetFamily.readBack(targetType), table);
    }

    @Override
    public String toString() {
        return (table + ": " + sourceType + " to " + targetType).replaceAll("'m1',[^)]*,", "'m1'...");
    }
}
