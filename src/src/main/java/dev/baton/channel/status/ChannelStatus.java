package dev.baton.channel.status;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.TableCounts;
import dev.baton.channel.control.Stage;
import dev.baton.copy.source.CopyStatus;
import dev.baton.io.Folders;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A channel at one moment, whether or not a process runs it. A running stage renews its part at least once a second.
 *
 * @param asOf the moment of the backlog and the lag
 * @param copy null unless one is unfinished
 * @param hasDeferred whether the checkpoint has passed transactions of a shard that the tables still lack
 * @param tables what the SQL stage's present or last process has applied and filtered
 * @param fields what {@code baton status} shows, in order: texts, numbers, and null for MySQL's NULL
 */
public record ChannelStatus(
        String channel,
        Instant asOf,
        StageStatus io,
        StageStatus sql,
        Backlog backlog,
        Lag lag,
        @Nullable CopyStatus copy,
        boolean hasDeferred,
        List<TableCounts.Count> tables,
        Map<StatusField, @Nullable Object> fields) {

    /**
     * How far the target is behind the source.
     *
     * @param fetchMillis how far the relay log is; while the source is not heard, as far as it may be
     * @param applyMillis the rest of the age of the oldest transaction that is received and not applied
     * @param delayMillis how much of the lag {@code --source-delay} asks for
     * @param completeUpTo by this machine's clock, the target has all that the source committed before; null if unknown
     * @param doubt why the target may lack more than these times say, or null if they are the whole lag
     */
    public record Lag(
            long fetchMillis,
            long applyMillis,
            long delayMillis,
            @Nullable Instant completeUpTo,
            @Nullable String doubt) {
        /** Null if there is doubt. */
        public @Nullable Long statedMillis() {
            return stated(totalMillis());
        }

        /** One of these times, or null if there is doubt. */
        public @Nullable Long stated(long millis) {
            return doubt == null ? millis : null;
        }

        /** The same in seconds. */
        public @Nullable Double statedSeconds(long millis) {
            return stated(millis) == null ? null : millis / 1e3;
        }

        public long beyondDelayMillis() {
            return Math.max(0, totalMillis() - delayMillis);
        }

        public long totalMillis() {
            return fetchMillis + applyMillis;
        }
    }

    /** The channels that have a status, sorted. One that failed at its start has no relay log yet. */
    public static List<String> channelsIn(Path relayDir) throws IOException {
        Set<String> channels = new TreeSet<>(RelayLog.channelsIn(relayDir));
        Folders.list(relayDir, "*").stream()
                .filter(Stage.IO::hasRunIn)
                .forEach(folder -> channels.add(String.valueOf(folder.getFileName())));
        return List.copyOf(channels);
    }

    /** Reads only the relay folder. */
    public static ChannelStatus read(Path relayDir, String channel, Clock clock) throws IOException {
        try (RelayLog relay = RelayLog.open(relayDir, channel, clock)) {
            return new StatusReader(channel, relay, clock).status();
        }
    }

    /** What a reader of the target is sure to see. While the SQL stage connects, the target may be another one. */
    public GtidSet visibleGtids() {
        boolean connects = sql.state() == ChannelState.STARTING || sql.state() == ChannelState.RETRYING;
        return connects || copy != null || hasDeferred
                ? GtidSet.EMPTY
                : sql.position().gtids();
    }

    public StageStatus of(Stage stage) {
        return stage == Stage.IO ? io : sql;
    }
}
