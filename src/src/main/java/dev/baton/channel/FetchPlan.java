package dev.baton.channel;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.channel.checks.ChannelSetup;
import dev.baton.copy.source.CopyOptions;
import dev.baton.io.source.FetchOptions;
import dev.baton.io.source.Start;
import org.jspecify.annotations.Nullable;

/** A channel's IO stage, as the options describe it. Only a new channel uses the start. */
public record FetchPlan(ServerAddress source, @Nullable Start start, FetchOptions options, CopyOptions copy) {
    /** Both stages, as a check sees them. */
    public ChannelSetup setupWith(ApplyPlan apply) {
        return new ChannelSetup(source, start, options.serverId(), apply.target(), apply.options());
    }
}
