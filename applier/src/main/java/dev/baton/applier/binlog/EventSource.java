package dev.baton.applier.binlog;

import dev.baton.applier.support.Api;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Events in the order of their log. */
@Api
public interface EventSource extends Closeable {
    /** The next event, or null if there is none just now. Never blocks for the source server. */
    @Nullable
    Event poll() throws IOException;

    @Override
    default void close() throws IOException {}
}
