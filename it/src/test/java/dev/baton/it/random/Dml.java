package dev.baton.it.random;

import dev.baton.it.random.Type.Family;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes up statements that change rows. Values are few, so the same rows and keys are hit again and again. */
record Dml(Dice dice, List<Table> tables) {
    /** One statement, or a few that belong together. */
    List<String> next() {
        Table table = dice.pick(tables);
        return switch (dice.between(0, 19)) {
            case 0, 1, 2 -> List.of(insert("INSERT", table, 1));
            case 3, 4 -> List.of(insert("INSERT IGNORE", table, dice.between(2, 5)));
            // MySQL 9.7 keeps the children of a replaced row, but logs a delete that cascades or fails on its replica.
            case 5, 6 -> List.of(insert(table.referenced ? "INSERT IGNORE" : "REPLACE", table, dice.between(1, 3)));
            case 7 ->
                List.of(insert("INSERT", table, dice.between(1, 3)) + " ON DUPLICATE KEY UPDATE "
                        + assignments(table.columns, ""));
            case 8, 9, 10 -> List.of(update(table, plainColumns(table), someRows()));
            case 11, 12 -> List.of(update(table, table.columns, someRows()));
            case 13, 14 -> List.of("DELETE FROM " + table.name + someRows());
            case 15, 16, 17 -> historyOfOneRow(table);
            case 18 -> swap(table);
            default -> List.of(join(table, dice.pick(tables)));
        };
    }

    /** A statement that makes a replica's rows differ from the source's. */
    String drift() {
        Table table = dice.pick(tables);
        return switch (dice.between(0, 5)) {
            case 0, 1 -> "DELETE FROM " + table.name + oneRow();
            case 2, 3 -> insert("INSERT", table, 1);
            case 4 -> update(table, table.columns, oneRow());
            default -> "UPDATE " + table.name + " SET own = 8";
        };
    }

    String insert(String verb, Table table, int rows) {
        return insert(verb, table, rows, Map.of());
    }

    private String insert(String verb, Table table, int rows, Map<Column, String> fixed) {
        boolean whole = dice.percent(70);
        List<Column> columns = table.columns(column -> whole
                || fixed.containsKey(column)
                || (!column.nullable() && column.attributes().isEmpty())
                || dice.percent(50));
        List<String> tuples = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            List<String> values = new ArrayList<>();
            columns.forEach(column -> values.add(fixed.getOrDefault(column, column.value(dice))));
            tuples.add("(" + String.join(", ", values) + ")");
        }
        return "%s INTO %s (%s) VALUES %s".formatted(verb, table.name, Table.names(columns), String.join(", ", tuples));
    }

    private String update(Table table, List<Column> columns, String rows) {
        return "UPDATE " + table.name + " SET " + assignments(columns, "") + rows;
    }

    private static List<Column> plainColumns(Table table) {
        return table.payload.isEmpty() ? table.columns : table.payload;
    }

    private String assignments(List<Column> columns, String qualifier) {
        List<String> assignments = new ArrayList<>();
        for (Column column : dice.some(dice.between(1, 2), columns)) {
            String name = qualifier + column.name();
            assignments.add(name + " = " + newValue(column, name));
        }
        return String.join(", ", assignments);
    }

    private String newValue(Column column, String name) {
        if (column.is(Family.INTEGER) && dice.percent(25)) {
            return name + dice.pick(" + 1", " - 1");
        }
        if (column.is(Family.JSON) && dice.percent(60)) {
            String path = dice.pick("'$.a'", "'$.c'", "'$.b[1]'", "'$[0]'", "'$[2]'");
            return dice.percent(25)
                    ? "JSON_REMOVE(" + name + ", " + path + ")"
                    : "%s(%s, %s, %s)"
                            .formatted(dice.pick("JSON_SET", "JSON_REPLACE"), name, path, dice.pick("1", "2", "'z'"));
        }
        return column.value(dice);
    }

    private String oneRow() {
        return " ORDER BY RAND(" + dice.between(0, 9999) + ") LIMIT 1";
    }

    private String someRows() {
        return dice.percent(65) ? oneRow() : " WHERE RAND(" + dice.between(0, 9999) + ") < 0.3";
    }

    /** Every order of insert, update and delete on one key, which is what a batch folds. */
    private List<String> historyOfOneRow(Table table) {
        Map<Column, String> key = new HashMap<>();
        List<String> conditions = new ArrayList<>();
        for (Column column : table.handle) {
            String value = column.value(dice);
            key.put(column, value);
            conditions.add(column.name() + " <=> " + value);
        }
        String where = " WHERE " + String.join(" AND ", conditions);
        List<String> statements = new ArrayList<>();
        for (int count = dice.between(2, 5); count > 0; count--) {
            statements.add(
                    switch (dice.between(0, 2)) {
                        case 0 -> insert("INSERT", table, 1, key);
                        case 1 -> update(table, plainColumns(table), where);
                        default -> "DELETE FROM " + table.name + where;
                    });
        }
        return statements;
    }

    /** Two values of a key change places by way of a third. */
    private List<String> swap(Table table) {
        Column column = dice.pick(table.columns(candidate -> !table.payload.contains(candidate)));
        List<String> values = List.of(column.value(dice), column.value(dice), column.value(dice));
        String move = "UPDATE %s SET %s = %s WHERE %2$s <=> %s";
        return List.of(
                move.formatted(table.name, column.name(), values.get(2), values.get(0)),
                move.formatted(table.name, column.name(), values.get(0), values.get(1)),
                move.formatted(table.name, column.name(), values.get(1), values.get(2)));
    }

    private String join(Table one, Table other) {
        Column left = one.handle.get(0);
        Column right = other.handle.get(0);
        String from = one.name + " a STRAIGHT_JOIN " + other.name + " b";
        String where = " WHERE a.%s <=> %s AND b.%s <=> %s"
                .formatted(left.name(), left.value(dice), right.name(), right.value(dice));
        // MySQL 9.7 can log a row twice if such a delete cascades.
        return dice.percent(40) && !one.referenced && !other.referenced
                ? "DELETE a, b FROM " + from + where
                : "UPDATE " + from + " SET " + assignments(plainColumns(one), "a.") + ", "
                        + assignments(plainColumns(other), "b.") + where;
    }
}
