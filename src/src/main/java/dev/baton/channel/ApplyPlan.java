package dev.baton.channel;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/** A channel's SQL stage, as the options describe it. */
public record ApplyPlan(
        ServerAddress target,
        ApplierOptions options,
        boolean purgesRelayLog,
        DynamicOptions dynamicOptions,
        boolean standby,
        @Nullable TableName heartbeatTable) {}
