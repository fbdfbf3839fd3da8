package dev.baton.tools.verify;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.support.Clock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the target approach the places that the sources had reached when this was made. */
final class CatchUp {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration WORTH_TELLING = Duration.ofSeconds(3);

    /** A pause lasts one part in so many of the wait so far. */
    private static final int PAUSE_SHARE = 20;

    private final Map<VerifiedChannel, Position> ends = new LinkedHashMap<>();
    private final Map<VerifiedChannel, Position> behind = new LinkedHashMap<>();
    private final Duration noProgressLimit;
    private final Clock clock;
    private final long started;
    private long moved;
    private boolean told;

    /** @param noProgressLimit how long a target that is behind may stand still */
    CatchUp(Collection<VerifiedChannel> channels, Duration noProgressLimit, Clock clock) throws SQLException {
        this.clock = clock;
        started = clock.nanos();
        moved = started;
        this.noProgressLimit = noProgressLimit;
        for (VerifiedChannel channel : channels) {
            ends.put(channel, channel.end());
        }
    }

    /** Looks at the target, and returns the channels that are still behind. */
    Set<VerifiedChannel> poll() throws SQLException {
        for (VerifiedChannel channel : List.copyOf(ends.keySet())) {
            Position end = requireNonNull(ends.get(channel));
            Position applied = channel.applied(end);
            if (applied == null || channel.covers(applied, end)) {
                ends.remove(channel);
                behind.remove(channel);
            } else if (!applied.equals(behind.put(channel, applied))) {
                moved = clock.nanos();
            }
        }
        return Set.copyOf(behind.keySet());
    }

    /** Waits a little. Returns false at once if the target has stood still for too long. */
    boolean pause() throws InterruptedException {
        long waited = clock.nanos() - started;
        if (clock.nanos() - moved >= noProgressLimit.toNanos()) {
            return false;
        }
        if (!told && waited > WORTH_TELLING.toNanos()) {
            told = true;
            behind.forEach((channel, applied) ->
                    LOG.info("Waiting for channel {} to get from {} to {}", channel.name, applied, ends.get(channel)));
        }
        clock.sleep(Math.min(LONGEST_PAUSE.toNanos(), waited / PAUSE_SHARE));
        return true;
    }

    static String standsStill(VerifiedChannel channel) {
        return "channel " + channel.name + " is behind and does not move, so the rest may be lag."
                + " Let it catch up, raise --wait, or give its --relay-dir.";
    }
}
