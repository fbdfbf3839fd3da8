package dev.baton.copy.source;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.SchemaMaker;
import dev.baton.copy.target.TableCopy;
import dev.baton.filters.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What is left to copy, and how the source defines it. It is true of a snapshot unless the log up to that has DDL which
 * says otherwise.
 */
final class RemainingWork {
    /** From this size on, indexes are added after the rows. Below it, a table that DDL haunts is read at once. */
    private static final long LARGE_BYTES = 4 << 20;

    private final SourceObjects inventory;
    private final Map<TableName, TableDefinition> definitions;

    RemainingWork(LiveSource source, SourceObjects inventory, CopyRecord copy) {
        this.inventory = inventory;
        definitions = new TreeMap<>(source.nameOrder());
        Stream.concat(inventory.newTables().stream(), copy.incomplete().stream().map(TableCopy::name))
                .filter(inventory.tables()::containsKey)
                .map(source::definition)
                .filter(Objects::nonNull)
                .forEach(table -> definitions.put(table.name(), table));
    }

    SourceObjects inventory() {
        return inventory;
    }

    /** Whether the source has such a table, with rows of its own. */
    boolean hasRows(TableName table) {
        return inventory.tables().containsKey(table) && sizeOf(table).hasRows();
    }

    TableDefinition require(TableName table) {
        TableDefinition definition = definitions.get(table);
        if (definition == null) {
            throw new StopException(
                    "The source lists " + table + ", and does not show its definition.",
                    "Grant the source's account SELECT on the whole table, or filter it out.");
        }
        return definition;
    }

    SourceObjects.Table sizeOf(TableName table) {
        return requireNonNull(inventory.tables().get(table));
    }

    boolean isLarge(TableName table) {
        return sizeOf(table).bytes() >= LARGE_BYTES;
    }

    /** Those with rows that a snapshot covers, or those with rows that it does not. */
    Map<TableName, TableDefinition> tables(boolean transactional) {
        Map<TableName, TableDefinition> chosen = new LinkedHashMap<>(definitions);
        chosen.values().removeIf(table -> table.transactional() != transactional || !hasRows(table.name()));
        return chosen;
    }

    Map<TableName, SchemaMaker.Table> newTables() {
        Map<TableName, SchemaMaker.Table> tables = new HashMap<>();
        inventory
                .newTables()
                .forEach(name -> tables.put(name, new SchemaMaker.Table(require(name), hasRows(name), isLarge(name))));
        return tables;
    }
}
