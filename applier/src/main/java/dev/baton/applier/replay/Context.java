package dev.baton.applier.replay;

import dev.baton.applier.commit.Destination;
import dev.baton.applier.commit.Ledger;
import dev.baton.applier.options.ApplierOptions;

/** What a channel's attempts at applying have in common. */
public record Context(
        Destination destination, Plans plans, TemporaryTables temporaryTables, Spool spool, Ledger ledger) {
    ApplierOptions options() {
        return destination.options();
    }
}
