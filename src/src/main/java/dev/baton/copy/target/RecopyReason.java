package dev.baton.copy.target;

import dev.baton.applier.error.StopException;
import dev.baton.filters.TableName;
import java.util.Set;

/** Finished work that the log cannot keep exact. The tables have to be copied again. */
public record RecopyReason(Set<TableName> tables, String why) {
    /** Ends the applier's run before the event at hand, with all earlier transactions committed. */
    StopException asStop() {
        return new StopException(tables + " must be copied again: " + why + ".", "Run the same command again.");
    }
}
