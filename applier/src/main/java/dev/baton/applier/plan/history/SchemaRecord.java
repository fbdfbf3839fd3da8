package dev.baton.applier.plan.history;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.MemberReader;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SchemaRows;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.applier.support.Digests;
import dev.baton.filters.TableName;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definitions that a channel holds, and which of their rows the target has yet to get. What the filters leave out is
 * followed in memory, since it may be renamed into a replicated table, and is never stored.
 */
final class SchemaRecord {
    private static final int LONGEST_NAME = 64;

    /** In the header once the catalog has been read for all tables that the filters replicate. */
    private static final String READ = " read";

    private final TableFilter filter;
    private final HiddenMembers hidden;

    private final String filters;
    private final Set<TableName> changed = new LinkedHashSet<>();
    private final Set<TableName> stored = new HashSet<>();
    private SourceSchema schema;
    private boolean hasRead;

    /** Null until the record is stored. It is another after every change, also to a table that is not stored. */
    private @Nullable String header;

    SchemaRecord(TableFilter filter, String rules, Map<TableName, String> rows) {
        this.filter = filter;
        hidden = new HiddenMembers(filter.rowAndColumnRules());
        filters = " filters=" + Digests.of(rules);
        header = rows.get(SchemaRows.HEADER);
        hasRead = header != null && header.contains(filters + READ);
        schema = header == null
                ? new SourceSchema(false, filter.rules().fold("A").equals("a"))
                : SchemaRows.parse(header, rows);
        stored.addAll(rows.keySet());
        stored.remove(SchemaRows.HEADER);
        stored.stream().filter(key -> !isReplicated(key)).forEach(changed::add);
        if (header != null && !header.contains(filters)) {
            // Tables that other filters left out are not listed.
            schema.setListsAllDatabases(false);
            Map.copyOf(schema.databases())
                    .forEach((name, database) -> put(name, new SourceSchema.Database(database.collation(), false)));
        }
    }

    SourceSchema schema() {
        return schema;
    }

    /** Whether this is what the target has, if its header is that one. */
    boolean isStoredAs(@Nullable String storedHeader) {
        return changed.isEmpty() && Objects.equals(header, storedHeader);
    }

    /** Whether the catalog shows the table otherwise than the record has it. */
    boolean differs(TableName table, String read) {
        String text = schema.text(table);
        if (text == null) {
            return true;
        }
        // Only the log tells which indexes are implicit, so the record must not give way to the catalog for that.
        String recorded = TableState.withoutImplicitMarks(text);
        return !(recorded.equals(read)
                || MemberReader.asShown(recorded).equals(read)
                || recorded.equals(hidden.toStore(table, read)));
    }

    /** The first thing that keeps the recorded definition from serving for the map, as a clause; or null. */
    @Nullable
    String objection(SourceTable recorded, TableMap map) {
        return hidden.lacksMembers(map.name(), recorded)
                ? "earlier rules kept some of its members from being stored"
                : recorded.mismatch(map);
    }

    boolean hasRead() {
        return hasRead;
    }

    /** Takes from the definitions at the present position all that the record lacks. */
    void fill(SourceSchema read) {
        SourceSchema known = schema;
        schema = read;
        for (TableName key : SchemaRows.keys(known)) {
            String text = requireNonNull(SchemaRows.get(known, key));
            boolean isBetter = key.table().isEmpty()
                    ? read.database(key.database()) == null
                    : TableState.isDefinition(text) || !TableState.isDefinition(read.text(key));
            if (isBetter) {
                SchemaRows.put(schema, key, text);
            }
        }
        SchemaRows.keys(schema).stream()
                .filter(key -> !Objects.equals(SchemaRows.get(schema, key), SchemaRows.get(known, key)))
                .forEach(changed::add);
        changed.add(SchemaRows.HEADER);
        hasRead = true;
    }

    void apply(SchemaChange change) {
        schema.apply(change);
        // A baton that replicates from this target would otherwise answer its bookkeeping with more.
        Stream.of(
                        change.tables().keySet().stream(),
                        change.droppedTables().stream(),
                        change.databases().keySet().stream().map(SchemaRows::keyOf),
                        change.droppedDatabases().stream().map(SchemaRows::keyOf))
                .flatMap(keys -> keys)
                .filter(key -> !key.database().equals(Target.SCHEMA))
                .forEach(changed::add);
    }

    void put(TableName table, TableState state) {
        schema.put(table, state);
        changed.add(schema.fold(table));
    }

    private void put(String name, SourceSchema.Database database) {
        schema.put(name, database);
        changed.add(SchemaRows.keyOf(name));
    }

    boolean isReplicated(TableName key) {
        return !key.database().isEmpty()
                && Math.max(key.database().length(), key.table().length()) <= LONGEST_NAME
                && (key.table().isEmpty() ? filter.decideDatabase(key.database()) : filter.decide(key)).applies();
    }

    /** The rows to write, with null for those to delete. */
    Map<TableName, @Nullable String> takeChanges() {
        if (changed.isEmpty()) {
            return Map.of();
        }
        Map<TableName, @Nullable String> rows = new LinkedHashMap<>();
        for (TableName key : changed) {
            String text = isReplicated(key) ? SchemaRows.get(schema, key) : null;
            if (text != null) {
                stored.add(key);
                rows.put(key, key.table().isEmpty() ? text : hidden.toStore(key, text));
            } else if (stored.remove(key)) {
                rows.put(key, null);
            }
        }
        changed.clear();
        header = SchemaRows.get(schema, SchemaRows.HEADER) + filters + (hasRead ? READ : "") + " version="
                + UUID.randomUUID();
        rows.put(SchemaRows.HEADER, header);
        return rows;
    }
}
