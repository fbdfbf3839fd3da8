package dev.baton.it.random;

import static dev.baton.it.harness.Session.quoteName;

import dev.baton.it.harness.Session;
import dev.baton.it.history.CatalogFacts;
import dev.baton.it.history.RandomDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Fills a source with odd tables. Each round creates a few in d1 and d2, changes their rows and definitions in turn,
 * and moves them to a database of their own, where a copy finds them.
 */
final class OddSchemas {
    private static final int NEW_TABLES_A_ROUND = 14;
    private static final int LINKED_TABLES_A_ROUND = 4;
    private static final int CHANGES_A_ROUND = 40;

    private final Dice dice;
    private final Session catalog;
    private final Transcript source;
    private final RandomDdl grammar;
    private final OddDdl odd;
    private final List<String> databases = new ArrayList<>(List.of("d1", "d2"));
    private CatalogFacts facts;
    private int tables;
    private int changes;

    OddSchemas(long seed, Session session, Session catalog) {
        this.catalog = catalog;
        dice = new Dice(seed);
        source = new Transcript(session);
        grammar = new RandomDdl(seed);
        odd = new OddDdl(dice, catalog.column("SELECT COLLATION_NAME FROM information_schema.COLLATIONS ORDER BY ID"));
        facts = new CatalogFacts(catalog);
        source.require("SET GLOBAL binlog_row_metadata = " + dice.pick("FULL", "MINIMAL"));
        source.require("CREATE DATABASE d1");
        source.require("USE d1");
    }

    void runRound() {
        for (int i = 0; i < NEW_TABLES_A_ROUND; i++) {
            useSettings();
            String table = "d1.o" + i;
            if (odd.create(table).stream().anyMatch(this::define)) {
                changeRows(table);
            }
        }
        for (int i = 0; i < CHANGES_A_ROUND; i++) {
            changeDefinition();
        }
        for (String table : dice.some(LINKED_TABLES_A_ROUND, List.copyOf(facts.columnNames.keySet()))) {
            useSettings();
            for (String sql : odd.involveAnother(table, facts.columnNames.get(table), "d1.x" + tables)) {
                if (!define(sql)) {
                    break;
                }
            }
        }
        facts.columnNames.keySet().forEach(this::changeRows);
        moveTablesAway();
    }

    private void changeDefinition() {
        String sql;
        if (facts.columnNames.isEmpty() || dice.percent(40)) {
            useSettings();
            source.require(grammar.settings(true, true));
            sql = grammar.next(facts);
        } else {
            useSettings();
            String table = dice.pick(List.copyOf(facts.columnNames.keySet()));
            sql = odd.alter(table, facts.columnNames.get(table));
        }
        if (define(sql)) {
            facts.columnNames.keySet().stream()
                    .filter(table -> sql.contains(table.substring("d1.".length())))
                    .forEach(this::changeRows);
        }
    }

    private boolean define(String sql) {
        if (!source.attemptAnySyntax(sql)) {
            return false;
        }
        int before = facts.columnNames.size();
        facts = new CatalogFacts(catalog);
        boolean created = facts.columnNames.size() > before;
        tables += created ? 1 : 0;
        changes += created ? 0 : 1;
        return true;
    }

    private void useSettings() {
        source.require(Workload.SESSION + ", character_set_client = utf8mb4, foreign_key_checks = 1,"
                + " sql_generate_invisible_primary_key = 0");
    }

    private void changeRows(String name) {
        Table table = read(name);
        if (table.columns.isEmpty()) {
            return;
        }
        useSettings();
        source.require("SET binlog_row_image = %s, binlog_row_value_options = '%s'"
                .formatted(dice.pick("FULL", "FULL", "MINIMAL", "NOBLOB"), dice.maybe(30, "PARTIAL_JSON")));
        Dml dml = new Dml(dice, List.of(table));
        for (int i = 0; i < 3; i++) {
            source.attempt(dml.insert("INSERT IGNORE", table, 1));
        }
        // A native replica can fail to find the rows of a partitioned table that has no key.
        for (int i = 0; i < 2 && !(table.partitioned && table.uniqueKeys.isEmpty()); i++) {
            dml.next().forEach(source::attempt);
        }
    }

    private Table read(String name) {
        Table table = new Table(name);
        String definition = catalog.rows("SHOW CREATE TABLE " + name).get(0).get(1);
        table.partitioned = definition.contains("PARTITION BY");
        // Any table may be a parent here.
        table.referenced = true;
        for (Map<String, String> row : catalog.records("SHOW COLUMNS FROM " + name)) {
            if (!row.get("Extra").matches("(VIRTUAL|STORED).*")) {
                Column column = new Column(
                        quoteName(row.get("Field")),
                        Type.shown(dice, row.get("Type")),
                        row.get("Null").equals("YES"),
                        row.get("Default").equals("NULL") ? "" : " DEFAULT");
                table.columns.add(column);
                (row.get("Key").equals("PRI") || table.handle.isEmpty() ? table.handle : table.payload).add(column);
            }
        }
        if (definition.contains("PRIMARY KEY")) {
            table.uniqueKeys.add(table.handle);
        }
        return table;
    }

    private void moveTablesAway() {
        useSettings();
        String database = dice.pick("1e", "a b", "é.", "a`", "a'", "%") + databases.size();
        databases.add(database);
        source.require("CREATE DATABASE " + quoteName(database) + " COLLATE " + dice.pick(odd.collations()));
        for (String table : facts.columnNames.keySet()) {
            String rename = "RENAME TABLE " + table + " TO " + quoteName(database) + ".";
            if (source.attempt(rename + odd.name()) || source.attempt(rename + quoteName(table))) {
                changes++;
            }
        }
        facts = new CatalogFacts(catalog);
        for (String table : catalog.column("SHOW TABLES FROM " + quoteName(database))) {
            changeRows(quoteName(database) + "." + quoteName(table));
        }
    }

    List<String> databases() {
        return databases;
    }

    int tables() {
        return tables;
    }

    /** The statements that the source took, other than those that created a table. */
    int changes() {
        return changes;
    }

    String script() {
        return source.take();
    }
}
