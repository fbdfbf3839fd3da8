package dev.baton.channel;

import dev.baton.applier.connection.ServerAddress;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.control.Knobs;

/** A channel's SQL stage, as the options describe it. */
public record ApplyPlan(ServerAddress target, ApplierOptions options, boolean purgesRelayLog, Knobs knobs) {}
