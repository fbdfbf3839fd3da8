package dev.baton.io.source;

import dev.baton.applier.error.StopException;
import java.io.IOException;

/** Decides whether a source's log is of use to a channel: at each connection, and about once a second. */
@FunctionalInterface
public interface SourceGuard {
    String MISSED = " Changes that were not logged cannot be fetched: if the channel has run meanwhile,"
            + " compare the servers with baton verify.";

    /** For an IO stage that does not know what is replicated. */
    SourceGuard ANY_CHANNEL = (logging, source, connecting) -> {
        for (Unlogged setting : logging.unlogged()) {
            if (setting.coversAll()) {
                throw new StopException(
                        "The source " + setting.describe() + ", so its binlog lacks what it replicates.",
                        setting.remedy() + MISSED);
            }
        }
    };

    /**
     * @param source a connection that stays open for as long as the log is fetched
     * @throws StopException if it is not
     */
    void check(SourceLogging logging, SourceQueries<IOException> source, boolean connecting) throws IOException;
}
