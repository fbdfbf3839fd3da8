package dev.baton.copy.source;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.util.function.BooleanSupplier;

/** What a copy needs of its channel: the relay log, which the IO stage fills meanwhile, and the applier. */
public interface CopyHost {
    ChannelTarget channelTarget();

    /** The checkpoint as this process took it over. */
    Checkpoint owned();

    EventLog log();

    /** The operator's, if the channel has stopped before. */
    ApplierOptions.InDoubt answer();

    /** Where the log ends just now. */
    Position received();

    /** While the copy waits for the log, nothing can be purged, so the IO stage must not wait for room. */
    void needLog(boolean waiting);

    /**
     * Applies a part of the log, and returns false if the channel has been told to end before the part does.
     *
     * @param paced whether delays and limits hold, as they do for a replica that is in use
     */
    boolean apply(EventLog boundedLog, EventFilter eventFilter, boolean paced);

    /** Waits until the target has connections for so many threads. Returns false if it is dismissed before. */
    boolean beginRound(int threads, BooleanSupplier dismissed) throws InterruptedException;

    void endRound(int threads);

    /** Whether the operator wants no more chunks to start. */
    boolean isPaused();

    /** The same, asked while the copy does nothing, so that the channel can say that it has paused. */
    boolean rests();
}
