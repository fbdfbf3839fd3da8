package dev.baton.it.random;

import dev.baton.it.random.Type.Family;
import java.util.ArrayList;
import java.util.List;

/** Makes up tables and changes to them. The server decides which of those are legal. */
final class Schema {
    private static final String[] ACTIONS = {"RESTRICT", "RESTRICT", "CASCADE", "SET NULL"};

    private final Dice dice;
    private final Transcript server;
    private final boolean hasVectors;
    private final boolean drifts;
    private final int primaryKeyChance;
    private final int foreignKeyChance;
    private final List<Table> tables = new ArrayList<>();
    private final List<String> replicaChanges = new ArrayList<>();
    private int names;

    /** @param drifts whether each server is filled on its own, so that none may make up key values */
    Schema(Dice dice, Transcript server, boolean hasVectors, boolean drifts, int primaryKeyChance) {
        this.dice = dice;
        this.server = server;
        this.hasVectors = hasVectors;
        this.drifts = drifts;
        this.primaryKeyChance = primaryKeyChance;
        foreignKeyChance = dice.pick(List.of(0, 30, 80));
    }

    List<Table> tables() {
        return tables;
    }

    /** Statements that give the replicas constraints and columns that the source lacks. */
    List<String> replicaChanges() {
        return replicaChanges;
    }

    void createTable() {
        while (true) {
            Table table = new Table(newName("t"));
            List<String> clauses = new ArrayList<>();
            List<String> replicaClauses = new ArrayList<>();
            boolean hasPrimaryKey = addKeys(table, clauses, replicaClauses);
            while (dice.percent(foreignKeyChance) && table.columns.size() < 6) {
                addForeignKey(table, drifts && dice.percent(30) ? replicaClauses : clauses);
            }
            for (int count = dice.between(1, 5); count > 0; count--) {
                table.payload.add(add(table, payloadColumn()));
            }
            addComputed(table, clauses, replicaClauses);
            if (create(table, clauses, hasPrimaryKey)) {
                tables.add(table);
                replicaClauses.forEach(clause -> replicaChanges.add("ALTER TABLE " + table.name + " ADD " + clause));
                return;
            }
        }
    }

    private boolean create(Table table, List<String> clauses, boolean hasPrimaryKey) {
        List<String> parts = new ArrayList<>();
        dice.some(table.columns.size(), table.columns).forEach(column -> parts.add(column.definition()));
        parts.addAll(clauses);
        // A native replica can fail to find the rows of a partitioned table that has no key.
        table.partitioned = dice.percent(15) && hasPrimaryKey;
        String partitions = table.partitioned
                ? " PARTITION BY KEY (" + table.handle.get(0).name() + ") PARTITIONS 2"
                : dice.maybe(10, " ROW_FORMAT = " + dice.pick("REDUNDANT", "COMPACT"));
        boolean generatesKey = !hasPrimaryKey && !drifts && dice.percent(30);
        server.require("SET sql_generate_invisible_primary_key = " + generatesKey);
        return server.attempt("CREATE TABLE " + table.name + " (" + String.join(", ", parts) + ")" + partitions);
    }

    /** Returns whether there is a primary key. */
    private boolean addKeys(Table table, List<String> clauses, List<String> replicaClauses) {
        boolean primary = dice.percent(primaryKeyChance);
        if (primary && !drifts && dice.percent(15)) {
            table.handle.add(add(table, new Column(newName("k"), Type.counter(), false, " AUTO_INCREMENT")));
            table.uniqueKeys.add(table.handle);
            clauses.add("PRIMARY KEY (" + Table.names(table.handle) + ")");
        } else if (primary) {
            clauses.add("PRIMARY KEY " + newKey(table, false, table.handle));
        } else {
            String key = newKey(table, dice.percent(50), table.handle);
            if (dice.percent(60)) {
                clauses.add(dice.pick("UNIQUE ", "UNIQUE ", "KEY ") + key);
            }
        }
        while (dice.percent(30) && table.columns.size() < 5) {
            String key = "UNIQUE " + newKey(table, dice.percent(60), new ArrayList<>());
            (drifts && dice.percent(40) ? replicaClauses : clauses).add(key);
        }
        return primary;
    }

    /** Adds the columns of a key to the table and to the list, and returns the key's parts. */
    private String newKey(Table table, boolean nullable, List<Column> key) {
        List<String> parts = new ArrayList<>();
        boolean whole = true;
        for (int count = dice.percent(25) ? 2 : 1; count > 0; count--) {
            boolean prefix = dice.percent(10);
            Type type = !prefix ? Type.forKey(dice) : dice.percent(50) ? Type.string(dice) : Type.blob(dice);
            Column column = add(table, new Column(newName("k"), type, nullable, ""));
            key.add(column);
            parts.add(column.name() + (prefix ? "(" + dice.between(1, 2) + ")" : "") + dice.maybe(10, " DESC"));
            whole &= !prefix;
        }
        if (whole) {
            table.uniqueKeys.add(key);
        }
        return "(" + String.join(", ", parts) + ")";
    }

    private void addForeignKey(Table table, List<String> clauses) {
        Table parent = tables.isEmpty() || dice.percent(15) ? table : dice.pick(tables);
        if (parent.uniqueKeys.isEmpty() || parent.partitioned) {
            return;
        }
        parent.referenced = true;
        List<Column> key = dice.pick(parent.uniqueKeys);
        List<Column> own = new ArrayList<>();
        boolean nullable = parent.equals(table) || dice.percent(80);
        key.forEach(column -> own.add(add(table, new Column(newName("f"), column.type(), nullable, ""))));
        clauses.add("CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s"
                .formatted(
                        newName("fk"),
                        Table.names(own),
                        parent.name,
                        Table.names(key),
                        dice.pick(ACTIONS),
                        dice.pick(ACTIONS)));
    }

    private void addComputed(Table table, List<String> clauses, List<String> replicaClauses) {
        List<Column> inputs = table.columns(column -> column.is(Family.INTEGER) || column.is(Family.STRING));
        if (inputs.isEmpty()) {
            return;
        }
        if (dice.percent(20)) {
            clauses.add("%s BIGINT AS (%s) %s%s%s"
                    .formatted(
                            newName("g"),
                            number(dice.pick(inputs)),
                            dice.pick("VIRTUAL", "STORED"),
                            dice.maybe(20, " INVISIBLE"),
                            dice.maybe(25, " UNIQUE")));
        }
        if (dice.percent(15)) {
            clauses.add(dice.pick("KEY", "UNIQUE") + " ((" + number(dice.pick(inputs)) + "))");
        }
        if (dice.percent(15)) {
            (drifts ? replicaClauses : clauses).add("CHECK (" + number(dice.pick(inputs)) + " <> 3)");
        }
        if (drifts && dice.percent(15)) {
            replicaClauses.add("own INT NOT NULL DEFAULT 7");
        }
    }

    private static String number(Column column) {
        return column.is(Family.INTEGER) ? column.name() + " % 7" : "CRC32(" + column.name() + ") % 7";
    }

    private Column payloadColumn() {
        Type type = Type.any(dice, hasVectors);
        String attributes = "";
        if (type.sql().matches("TIMESTAMP|DATETIME") && dice.percent(60)) {
            attributes = " DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP";
        } else if (type.fitsKeyWhole() && dice.percent(40)) {
            attributes = " DEFAULT " + dice.pick(type.values()) + dice.maybe(25, " INVISIBLE");
        }
        return new Column(newName("c"), type, type.family() == Family.OPAQUE || dice.percent(65), attributes);
    }

    /** Runs one DDL statement. */
    void change() {
        Table table = dice.pick(tables);
        String alter = "ALTER TABLE " + table.name + " ";
        Column any = dice.pick(table.columns);
        switch (dice.between(0, 10)) {
            case 0 -> createTable();
            case 1, 2 -> {
                Column column = payloadColumn();
                String place = dice.pick("", " FIRST", " AFTER " + any.name());
                if (server.attempt(alter + "ADD " + column.definition() + place)) {
                    table.payload.add(add(table, column));
                }
            }
            case 3, 4 -> changeColumn(table, alter);
            case 5 -> server.attempt(alter + "ADD " + dice.pick("KEY", "UNIQUE") + " (" + any.name() + ")");
            case 6 -> server.attempt(alter + dice.pick("DROP PRIMARY KEY", "DROP KEY " + any.name(), "FORCE"));
            case 7 -> server.attempt("TRUNCATE " + table.name);
            case 8 -> {
                String name = newName("t");
                if (server.attempt("RENAME TABLE " + table.name + " TO " + name)) {
                    table.name = name;
                }
            }
            case 9 -> server.attempt("CREATE TABLE " + newName("copy") + " SELECT * FROM " + table.name);
            default -> {
                if (server.attempt("DROP TABLE " + table.name)) {
                    tables.remove(table);
                    createTable();
                }
            }
        }
    }

    private void changeColumn(Table table, String alter) {
        if (table.payload.isEmpty()) {
            return;
        }
        Column old = dice.pick(table.payload);
        boolean drops = dice.percent(40);
        Column changed = new Column(newName("c"), old.is(Family.INTEGER) ? Type.counter() : old.type(), true, "");
        if (server.attempt(
                alter + (drops ? "DROP " + old.name() : "CHANGE " + old.name() + " " + changed.definition()))) {
            table.columns.remove(old);
            table.payload.remove(old);
            if (!drops) {
                table.payload.add(add(table, changed));
            }
        }
    }

    private static Column add(Table table, Column column) {
        table.columns.add(column);
        return column;
    }

    private String newName(String prefix) {
        return prefix + ++names;
    }
}
