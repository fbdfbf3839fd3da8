package dev.baton.applier.plan;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.IntPredicate;

/** The events that a dry run treats just as the applier does: unknown ones, incidents and compressed transactions. */
public final class SpecialEvents {
    /** Takes the events that another one holds. */
    @FunctionalInterface
    public interface Replayer {
        void accept(Event event) throws SQLException, IOException;
    }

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

    public static void decompress(Event payload, Replayer inner) throws SQLException, IOException {
        try (EventReader events = Payload.open(payload)) {
            for (Event event = events.next(); event != null; event = events.next()) {
                if (event.type() == EventType.TRANSACTION_PAYLOAD) {
                    throw ByteReader.damaged("it is compressed twice");
                }
                inner.accept(event);
            }
        }
    }
}
