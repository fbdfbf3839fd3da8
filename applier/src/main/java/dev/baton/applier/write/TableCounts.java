package dev.baton.applier.write;

import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Rows applied and filtered, by the source's name of their table. For one thread at a time. */
public final class TableCounts {
    /** Stands for all tables beyond the first {@value #MOST_TABLES}. No database has an empty name. */
    public static final TableName OTHERS = new TableName("", "");

    static final int MOST_TABLES = 1000;

    /** One table's counts. */
    public record Count(TableName table, long applied, long filtered) {
        public String name() {
            return table.equals(OTHERS) ? "(other tables)" : table.toString();
        }
    }

    private final Map<TableName, long[]> counts = new LinkedHashMap<>();

    void add(TableName table, long applied, long filtered) {
        long[] count = counts.get(table);
        if (count == null) {
            count = counts.computeIfAbsent(counts.size() < MOST_TABLES ? table : OTHERS, unused -> new long[2]);
        }
        count[0] += applied;
        count[1] += filtered;
    }

    void addAll(TableCounts other) {
        other.counts.forEach((table, count) -> add(table, count[0], count[1]));
    }

    List<Count> list() {
        List<Count> list = new ArrayList<>();
        counts.forEach((table, count) -> list.add(new Count(table, count[0], count[1])));
        return list;
    }
}
