package dev.baton.copy.source;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.copy.target.CopyPlan;
import dev.baton.copy.target.TableCopy;
import dev.baton.filters.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What is left to copy, and how the source defines it. It is true of a snapshot unless the log up to that has DDL which
 * says otherwise.
 */
final class RemainingWork {
    /** From this size on, indexes are added after the rows. Below it, a table that DDL keeps changing is read at once. */
    private static final long LARGE_BYTES = 4 << 20;

    final SourceObjects objects;

    private final Map<TableName, TableDefinition> definitions;

    RemainingWork(LiveSource source, SourceObjects objects, List<TableCopy> incomplete, ProgressLog progress) {
        this.objects = objects;
        definitions = new TreeMap<>(source.nameOrder());
        List<TableName> names = Stream.concat(
                        objects.newTables().stream(), incomplete.stream().map(TableCopy::name))
                .filter(objects.tables::containsKey)
                .toList();
        for (TableName name : progress.over("reading the source's tables", names)) {
            Optional.ofNullable(source.definition(name)).ifPresent(table -> definitions.put(table.name(), table));
        }
    }

    /** Whether the source has such a table, with rows of its own. */
    boolean hasRows(TableName table) {
        return objects.tables.containsKey(table) && sizeOf(table).hasRows();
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
        return requireNonNull(objects.tables.get(table));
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

    Map<TableName, CopyPlan.Table> newTables() {
        Map<TableName, CopyPlan.Table> tables = new LinkedHashMap<>();
        objects.newTables()
                .forEach(name -> tables.put(name, new CopyPlan.Table(require(name), hasRows(name), isLarge(name))));
        return tables;
    }
}
