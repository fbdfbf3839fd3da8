package dev.baton.channel;

import dev.baton.channel.control.Stage;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the options say about one channel. A stage without a plan is left to another process.
 *
 * @param relayDir null if files are applied instead
 * @param check runs on the channel's thread before its work, and throws if the channel must not start
 */
public record ChannelPlan(
        String name,
        @Nullable Path relayDir,
        List<Path> files,
        @Nullable FetchPlan fetch,
        @Nullable ApplyPlan apply,
        boolean untilCaughtUp,
        StartGroup group,
        Runnable check) {
    public Set<Stage> stages() {
        return fetch == null ? Set.of(Stage.SQL) : apply == null ? Set.of(Stage.IO) : EnumSet.allOf(Stage.class);
    }

    public ChannelPlan inGroup(StartGroup other) {
        return new ChannelPlan(name, relayDir, files, fetch, apply, untilCaughtUp, other, check);
    }

    public ChannelPlan in(Path otherRelayDir, Runnable otherCheck) {
        return new ChannelPlan(name, otherRelayDir, files, fetch, apply, untilCaughtUp, group, otherCheck);
    }

    /** Whether the run has an end of its own, so that nobody is expected to resume it. */
    boolean isFinite() {
        return untilCaughtUp
                || (apply != null && !apply.dynamicOptions().untils().isEmpty());
    }

    Path folder() {
        return Objects.requireNonNull(relayDir, "files have no relay folder").resolve(name);
    }
}
