package dev.baton.channel;

import dev.baton.copy.source.CopyQuota;
import java.util.Set;

/** What the channels that one run starts together have in common. */
public final class StartGroup {
    final ShardRegistrationWait registrationWait;
    final CopyQuota copyQuota;

    public StartGroup(Set<String> channels) {
        registrationWait = new ShardRegistrationWait(channels);
        copyQuota = new CopyQuota(channels.size());
    }
}
