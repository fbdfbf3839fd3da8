package dev.baton.applier.engine;

import dev.baton.applier.merge.Shards;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.TempFolder;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.TemporaryTables;

/** What outlasts one {@link ApplyLoop} of a channel. */
record ApplyContext(
        ChannelTarget channelTarget,
        Shards shards,
        LiveTargetSchema schema,
        StoredHistory history,
        TemporaryTables temporaryTables,
        TempFolder folder,
        AppliedCounts appliedCounts,
        Clock clock) {
    public static ApplyContext of(
            ChannelTarget target,
            TemporaryTables temporaryTables,
            TempFolder folder,
            AppliedCounts counts,
            Clock clock) {
        return of(target, new StoredHistory(), temporaryTables, folder, counts, clock);
    }

    private static ApplyContext of(
            ChannelTarget target,
            StoredHistory history,
            TemporaryTables temporaryTables,
            TempFolder folder,
            AppliedCounts counts,
            Clock clock) {
        TablePlanning planning = new TablePlanning(target.options(), target.target(), target.charsets());
        Shards shards = new Shards(target, planning);
        LiveTargetSchema schema = new LiveTargetSchema(
                target.options(), target.target(), planning, shards, target.writesRowImages(), clock);
        return new ApplyContext(target, shards, schema, history, temporaryTables, folder, counts, clock);
    }

    /** Knows nothing of the former target. */
    public ApplyContext on(ChannelTarget target) {
        return of(target, history, temporaryTables, folder, appliedCounts, clock);
    }
}
