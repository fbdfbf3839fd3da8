package dev.baton.applier.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.statement.TableFilter;
import java.nio.ByteBuffer;

/** Remembers what was decided about each table map, since a source repeats it for every statement. */
public final class TableMaps {
    private final TableFilter filter;
    private final Cache<ByteBuffer, MappedTable> byContent = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(Catalog.MAX_CACHED_TABLES)
            .build();

    public TableMaps(TableFilter filter) {
        this.filter = filter;
    }

    public MappedTable of(Event tableMap) {
        ByteReader body = tableMap.body();
        body.skip(TableMap.ID_LENGTH);
        ByteBuffer content = ByteBuffer.wrap(tableMap.bytes(), body.position(), body.remaining());
        MappedTable known = byContent.getIfPresent(content);
        if (known == null) {
            known = new MappedTable(tableMap, filter);
            byContent.put(content, known);
        }
        return known;
    }

    public void clear() {
        byContent.invalidateAll();
    }
}
