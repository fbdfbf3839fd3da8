package dev.baton.applier.plan.rows;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.Catalog;
import dev.baton.filters.TableName;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers what was decided about each table map, since a source repeats it for every statement. */
public final class TableMaps {
    private static final int RECENT_SLOTS = 4096;

    private final TableFilter filter;
    private final Cache<ByteBuffer, MappedTable> byContent = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(Catalog.MAX_CACHED_TABLES)
            .build();

    /** By table id, which mostly stays the same. It is only a hint that spares hashing the content. */
    private final @Nullable MappedTable[] recent = new MappedTable[RECENT_SLOTS];

    public TableMaps(TableFilter filter) {
        this.filter = filter;
    }

    public MappedTable of(long id, Event tableMap) {
        int slot = (int) (id % RECENT_SLOTS);
        MappedTable known = recent[slot];
        if (known == null || !known.isDescribedBy(tableMap)) {

            known = requireNonNull(
                    byContent.get(TableMap.content(tableMap), unused -> new MappedTable(tableMap, filter)));
            recent[slot] = known;
        }
        known.seenIn(tableMap);
        return known;
    }

    /** Forgets those that go to these tables of the target. */
    public void forget(Set<TableName> targets) {
        byContent.asMap().values().removeIf(table -> targets.contains(table.target()));
        Arrays.fill(recent, null);
    }

    public void clear() {
        byContent.invalidateAll();
        Arrays.fill(recent, null);
    }
}
