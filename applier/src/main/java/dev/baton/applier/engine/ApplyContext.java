package dev.baton.applier.engine;

import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.TempFolder;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.ChannelTarget;

/** What a channel's attempts at applying have in common. */
public record ApplyContext(
        ChannelTarget channelTarget,
        TablePlans plans,
        TemporaryTables temporaryTables,
        TempFolder spool,
        AppliedCounts appliedCounts) {
    ApplierOptions options() {
        return channelTarget.options();
    }
}
