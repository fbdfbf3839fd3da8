package dev.baton.it.bench;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.TableMaps;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.filters.Filter;
import dev.baton.filters.FilterRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads, verifies, filters and cuts a log into row images on one thread, with no target. */
final class Decoding {
    private final List<Path> files;
    private final TableFilter filter = new TableFilter(
            new Filter(new FilterRules(Map.of(FilterRules.Kind.WILD_IGNORE_TABLE, List.of("other.%"))), false),
            Semantics.SAFE,
            false,
            RowAndColumnRules.NONE);
    private final Map<MappedTable, RowLayout> layouts = new HashMap<>();

    Decoding(List<Path> files) {
        this.files = files;
    }

    Timing run() throws IOException {
        long start = System.nanoTime();
        long rows = 0;

        TableMaps maps = new TableMaps(filter);
        // Each statement of this log has one table.
        RowLayout layout = null;
        try (TransactionReader log = TransactionReader.of(new LogFiles(files))) {
            for (Event event = log.poll(); event != null; event = log.poll()) {
                if (event.type() == EventType.TABLE_MAP) {
                    layout = layoutOf(maps.of(TableMap.tableId(event), event), event);
                } else if (EventType.isRows(event.type()) && layout != null) {
                    rows += RowsEvent.parse(event).images(layout).size() / 2;
                }
            }
        }
        if (rows == 0) {
            throw new IllegalStateException("The run does not count: it found no rows");
        }
        return new Timing(Timing.secondsSince(start), 0, 0);
    }

    private RowLayout layoutOf(MappedTable table, Event map) {
        if (table.verdict().applies() && !layouts.containsKey(table)) {
            layouts.put(table, TableMap.parse(map).layout());
        }
        return layouts.get(table);
    }
}
