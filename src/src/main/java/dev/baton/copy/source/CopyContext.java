package dev.baton.copy.source;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.engine.SqlStage;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.copy.repair.RepairLog;
import dev.baton.io.relay.RelayLog;

/**
 * What a copy uses of its channel.
 *
 * @param owned the checkpoint as this process took it over
 * @param log read from the relay log, which the IO stage fills meanwhile
 * @param answer the operator's, if the channel has stopped before
 */
public record CopyContext(
        SqlStage applier,
        Checkpoint owned,
        RelayLog relay,
        EventLog log,
        ApplierOptions.InDoubt answer,
        CopyQuota quota,
        RepairLog repairLog) {
    ChannelTarget target() {
        return applier.channelTarget();
    }
}
