package dev.baton.applier.plan.history;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.TableState;
import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/** Chooses the reading of the source's catalog that can speak for a place in the log, and finds the DDL in between. */
final class CatalogLookup {
    private final SourceCatalog catalog;

    /** A reading from before this position may lack a change that the record has. */
    private Position lastChange;

    private @Nullable PendingDdl pending;
    private Position scannedTo = Position.UNKNOWN;

    /** A scan may wait before it fails, so it is not tried again until the log has reached another file. */
    private @Nullable String failedIn;

    CatalogLookup(SourceCatalog catalog, Position start) {
        this.catalog = catalog;
        lastChange = start;
    }

    void changedAt(Position position) {
        lastChange = position;
    }

    boolean isCurrent(@Nullable CatalogReading reading) {
        return reading != null && reading.includes(lastChange);
    }

    /** All definitions at that position as far as a reading tells them, or null if none does. */
    @Nullable
    SourceSchema schemaAt(Position at) {
        CatalogReading latest = catalog.latest();
        if (latest == null || !isCurrent(latest) || at.file().equals(failedIn)) {
            return null;
        }
        CatalogReading first = catalog.first();
        CatalogReading reading = first != null && first.includes(at) ? first : latest;
        PendingDdl ddl = pendingBefore(reading, at);
        return ddl == null ? null : ddl.before(reading.schema(), at);
    }

    /**
     * A reading that is newer than the transaction at that position, if there is one.
     *
     * @param needed whether the record has no definition, so that an older reading will do too
     */
    @Nullable
    CatalogReading readingOf(TableName table, Position at, boolean needed) {
        CatalogReading all = catalog.latest();
        boolean hasTable = all != null && TableState.isDefinition(all.schema().text(table));
        if (all != null && !CatalogReading.reaches(at, all.before()) && isCurrent(all) && (hasTable || !needed)) {
            return all;
        }
        CatalogReading one = catalog.read(table, needed);
        return isCurrent(one) ? one : needed && isCurrent(all) ? all : null;
    }

    /** The DDL between the position and the reading's end, or null if the log cannot be read that far. */
    @Nullable
    PendingDdl pendingBefore(CatalogReading reading, Position at) {
        Position goal = reading.after();
        if (pending == null || scannedTo.equals(Position.UNKNOWN) || CatalogReading.reaches(at, scannedTo)) {
            pending = new PendingDdl(at, reading.schema().foldsNames());
            scannedTo = Position.UNKNOWN;
        }
        if (CatalogReading.reaches(at, goal) || CatalogReading.reaches(scannedTo, goal)) {
            return pending;
        } else if (at.file().equals(failedIn) || !catalog.scan(pending, goal)) {
            failedIn = at.file();
            pending = null;
            return null;
        }
        scannedTo = goal;
        return pending;
    }
}
