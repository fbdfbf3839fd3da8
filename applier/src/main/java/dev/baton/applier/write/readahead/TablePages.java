package dev.baton.applier.write.readahead;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.write.rows.sql.IndexLookup;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Turns changes of one table into the queries that read their pages: of the row, its indexes and its foreign keys. */
final class TablePages {
    /** A query reads its pages one after another, so this trades parallel reads against the cost of each query. */
    private static final int ENTRIES_PER_QUERY = 32;

    /** @param entries how many index entries it reads */
    record Query(byte[] sql, int entries) {}

    /** A visible B-tree index on columns or their prefixes. */
    record Index(String name, boolean unique, List<Integer> columns) {}

    /** Which of a change's images name the entries to read. */
    private enum Reads {
        /** The row itself, which every change reads. */
        ROW,
        /** The entry that goes and the one that comes. */
        BOTH,
        /** A parent. */
        NEW,
        /** The children. */
        OLD
    }

    private record Lookup(IndexLookup sql, Reads reads) {}

    private final RowLayout layout;
    private final List<Lookup> lookups = new ArrayList<>();

    TablePages(TableDefinition table, List<Index> indexes) {
        layout = table.layout();
        UniqueKey clustered = table.lookupKey(layout.all());
        for (Index index : indexes) {
            // InnoDB orders equal values by the row's key, without which all of them would be read.
            Set<Integer> columns = new LinkedHashSet<>(index.columns);
            if (!index.unique && clustered != null) {
                columns.addAll(clustered.columns());
            }
            if (index.unique || clustered != null) {
                List<String> names =
                        columns.stream().map(i -> table.columns().get(i).name()).toList();
                boolean holdsRows = clustered != null && clustered.name().equals(index.name);
                add(table, names, table.name(), index.name, names, holdsRows ? Reads.ROW : Reads.BOTH);
            }
        }
        for (ForeignKey key : table.foreignKeys()) {
            if (key.child().equals(table.name())) {
                add(table, key.childColumns(), key.parent(), null, key.parentColumns(), Reads.NEW);
            }
            if (key.parent().equals(table.name())) {
                add(table, key.parentColumns(), key.child(), null, key.childColumns(), Reads.OLD);
            }
        }
    }

    private void add(
            TableDefinition table,
            List<String> own,
            TableName read,
            @Nullable String index,
            List<String> names,
            Reads reads) {
        List<Integer> columns = own.stream().map(table::indexOf).toList();
        if (!columns.contains(-1)) {
            lookups.add(new Lookup(new IndexLookup(table, columns, read, index, names), reads));
        }
    }

    static TablePages read(DataSource pool, TableDefinition table) throws SQLException {
        String sql = "SELECT INDEX_NAME, NON_UNIQUE, COLUMN_NAME"
                + " FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?"
                + " AND IS_VISIBLE = 'YES' AND INDEX_TYPE = 'BTREE' ORDER BY SEQ_IN_INDEX";
        Map<String, Index> indexes = new LinkedHashMap<>();
        try (Connection connection = pool.getConnection()) {
            Queries.forEachRow(
                    connection,
                    sql,
                    List.of(table.name().database(), table.name().table()),
                    row -> {
                        Index index = new Index(row.getString(1), !row.getBoolean(2), new ArrayList<>());
                        String column = row.getString(3);
                        indexes.computeIfAbsent(index.name, unused -> index)
                                .columns
                                .add(column == null ? -1 : table.indexOf(column));
                    });
        }
        indexes.values().removeIf(index -> index.columns.contains(-1));
        return new TablePages(table, List.copyOf(indexes.values()));
    }

    List<Query> queries(RowKind kind, List<RowChange> changes) {
        List<Query> queries = new ArrayList<>();
        Cells before = new Cells(layout);
        Cells after = new Cells(layout);
        for (Lookup lookup : lookups) {
            ByteSink query = new ByteSink();
            int entries = 0;
            for (int i = 0; i < changes.size(); i++) {
                RowChange change = changes.get(i);
                entries += add(lookup, kind, query, before.load(change.before()), after.load(change.after()));
                if (entries >= ENTRIES_PER_QUERY || (entries > 0 && i == changes.size() - 1)) {
                    queries.add(new Query(IndexLookup.finish(query), entries));
                    query.truncate(0);
                    entries = 0;
                }
            }
        }
        return queries;
    }

    private static int add(Lookup lookup, RowKind kind, ByteSink query, Cells before, Cells after) {
        boolean moves = kind != RowKind.UPDATE || !lookup.sql.stays(before, after);
        boolean old = kind != RowKind.INSERT && (lookup.reads == Reads.ROW || (moves && lookup.reads != Reads.NEW));
        boolean fresh = kind != RowKind.DELETE && moves && lookup.reads != Reads.OLD;
        return (old && lookup.sql.add(query, before, before) ? 1 : 0)
                + (fresh && lookup.sql.add(query, after, before) ? 1 : 0);
    }
}
