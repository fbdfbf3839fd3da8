package dev.baton.channel;

import dev.baton.channel.status.SourceClock;
import dev.baton.io.relay.FetchedCounts;
import dev.baton.io.source.FetchStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Works out from what arrives, look by look, how far the relay log is behind the source. */
final class SourceWatch {
    /** Many heartbeats, so that a short delay is no lag. */
    private static final long SILENCE_MILLIS = 5000;

    private Duration difference;
    private long completeMicros;
    private long transactionsSeen;

    /** @param earlier what the last process knew */
    SourceWatch(SourceClock earlier) {
        difference = earlier.difference();
        completeMicros = earlier.completeMicros();
    }

    /** @param connection null while there is none */
    SourceClock observe(@Nullable FetchStatus connection, FetchedCounts.Snapshot fetched, long nowMillis) {
        Instant heard = connection != null && connection.connected() ? connection.lastHeartbeat() : null;
        if (connection != null && heard != null) {
            Duration measured = connection.clockDifference();
            difference = measured.abs().compareTo(SourceClock.LEAST_DIFFERENCE) < 0 ? Duration.ZERO : measured;
        }
        long idleMicros = fetched.idleMillis() == 0
                ? 0
                : TimeUnit.MILLISECONDS.toMicros(fetched.idleMillis() - difference.toMillis());
        long proven = Math.max(fetched.commitMicros(), idleMicros);
        completeMicros = proven == 0 ? completeMicros : proven;
        boolean inTransit = fetched.commitMicros() != 0 && fetched.arrivedMillis() == 0;
        long lag = 0;
        if (inTransit || fetched.transactions() != transactionsSeen) {
            long arrived = inTransit ? nowMillis : fetched.arrivedMillis();
            lag = Math.max(0, arrived - difference.toMillis() - TimeUnit.MICROSECONDS.toMillis(fetched.commitMicros()));
        }
        transactionsSeen = fetched.transactions();
        return new SourceClock(
                difference,
                completeMicros,
                proven != 0,
                lag,
                heard == null ? 0 : heard.toEpochMilli() + SILENCE_MILLIS);
    }
}
