package dev.baton.channel;

import dev.baton.applier.ApplierOptions;
import dev.baton.applier.target.ServerAddress;
import dev.baton.control.Knobs;

/** A channel's SQL stage, as the options describe it. */
public record ApplyPlan(ServerAddress target, ApplierOptions options, boolean purgesRelayLog, Knobs knobs) {}
