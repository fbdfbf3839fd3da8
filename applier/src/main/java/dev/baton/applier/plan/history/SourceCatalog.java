package dev.baton.applier.plan.history;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.schema.StoredObjects;
import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/** What can be learnt about the source's tables apart from the log's own DDL. A failure means that there is no answer. */
public interface SourceCatalog {
    /** For files, with no source at hand. */
    SourceCatalog NONE = new SourceCatalog() {};

    /** The reading of all tables that was taken when the relay log began. */
    default @Nullable CatalogReading first() {
        return null;
    }

    /** The newest reading of all tables. It is the same object until there is a newer one. */
    default @Nullable CatalogReading latest() {
        return null;
    }

    /**
     * Reads one table from the source now.
     *
     * @param needed false for a check, which may be left out to spare the source
     */
    default @Nullable CatalogReading read(TableName table, boolean needed) {
        return null;
    }

    /** Reads a database's views and stored programs from the source now, under names in lower case. */
    default @Nullable StoredObjects objectsOf(String database) {
        return null;
    }

    /** Gives it the log from its position on, and returns whether that has reached the goal. */
    default boolean scan(PendingDdl ddl, Position goal) {
        return false;
    }

    /** Whether the source says that {@code innodb_native_foreign_keys} is on. */
    default boolean hasNativeForeignKeys() {
        return false;
    }
}
