package dev.baton.channel;

import dev.baton.applier.connection.ServerAddress;
import dev.baton.check.Setup;
import dev.baton.snapshot.CopyOptions;
import dev.baton.source.FetchOptions;
import dev.baton.source.Start;
import org.jspecify.annotations.Nullable;

/** A channel's IO stage, as the options describe it. Only a new channel uses the start. */
public record FetchPlan(ServerAddress source, @Nullable Start start, FetchOptions options, CopyOptions copy) {
    /** Both stages, as a check sees them. */
    public Setup setupWith(ApplyPlan apply) {
        return new Setup(source, start, options.serverId(), apply.target(), apply.options());
    }
}
