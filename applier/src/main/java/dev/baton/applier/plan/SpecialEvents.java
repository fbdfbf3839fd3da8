package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import java.util.function.IntPredicate;

/** Stops at unknown events and incidents, unless they may be passed over. */
public final class SpecialEvents {

    private SpecialEvents() {}

    public static void requireIgnorable(Event event) {
        if (!event.hasFlag(Event.FLAG_IGNORABLE)
                || event.type() > event.format().typeCount()) {
            throw new StopException(
                    ErrorNumber.RELAY_LOG_READ_FAILED,
                    "The log holds an event of type " + event.type() + ", which baton does not know.",
                    "Use a baton that supports the source's version of MySQL.");
        }
    }

    public static void requireSkippedIncident(ApplierOptions options) {
        IntPredicate skips = options.skipErrors();
        if (!skips.test(ErrorNumber.INCIDENT) && !skips.test(ErrorNumber.INCIDENT_FOR_CLIENTS)) {
            throw new StopException(
                    ErrorNumber.INCIDENT,
                    "The source reports an incident: it made changes that are missing from its log.",
                    "Bring the target in line with the source, then pass the incident with --replica-skip-errors="
                            + ErrorNumber.INCIDENT + ".");
        }
    }
}
