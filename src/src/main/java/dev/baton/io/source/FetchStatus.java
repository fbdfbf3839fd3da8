package dev.baton.io.source;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How the IO stage is doing.
 *
 * @param lastError why it is not connected; null while it is
 * @param lastHeartbeat when the source was last heard from, by a heartbeat or any other event
 * @param clockDifference this machine's clock minus the source's, when it connected
 */
public record FetchStatus(
        boolean connected,
        @Nullable String lastError,
        @Nullable Instant lastHeartbeat,
        Duration clockDifference) {}
