package dev.baton.channel;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.channel.control.DynamicOptions;

/** A channel's SQL stage, as the options describe it. */
public record ApplyPlan(
        ServerAddress target,
        ApplierOptions options,
        boolean purgesRelayLog,
        DynamicOptions dynamicOptions,
        boolean standby) {}
