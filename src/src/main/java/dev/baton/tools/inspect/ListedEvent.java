package dev.baton.tools.inspect;

import dev.baton.filters.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One event as it is listed.
 *
 * @param offset in the file; for an event inside a compressed transaction, where that starts
 * @param table of a table map or a rows event
 */
public record ListedEvent(
        String file,
        long offset,
        int bytes,
        Instant time,
        long serverId,
        String type,
        boolean compressed,
        @Nullable TableName table,
        String info) {}
