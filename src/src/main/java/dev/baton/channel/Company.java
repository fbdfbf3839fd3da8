package dev.baton.channel;

import java.util.Set;

/** What the channels that one run starts together have in common. */
public final class Company {
    final RollCall rollCall;
    final CopyQuota copyQuota;

    public Company(Set<String> channels) {
        rollCall = new RollCall(channels);
        copyQuota = new CopyQuota(channels.size());
    }
}
