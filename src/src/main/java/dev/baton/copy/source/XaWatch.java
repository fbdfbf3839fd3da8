package dev.baton.copy.source;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.support.Deadline;
import dev.baton.copy.scan.LiveSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.LoggerFactory;

/** Looks at the source's prepared XA transactions, if the account may. */
record XaWatch(LiveSource source) {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private static final Set<Integer> REFUSED = Set.of(ErrorNumber.PRIVILEGE_NEEDED, 1401);

    boolean anyPrepared() {
        return !prepared().isEmpty();
    }

    /** Waits until those that are prepared now have ended. */
    void awaitPrepared(CopyControl control) {
        Set<String> earlier = prepared();
        if (!earlier.isEmpty()) {
            LoggerFactory.getLogger(XaWatch.class)
                    .info("The copy waits for the source's prepared XA transactions to end.");
        }
        Deadline deadline = new Deadline(control.clock, LONGEST_WAIT);
        while (!earlier.isEmpty()) {
            if (deadline.nanosLeft() < 0) {
                throw new StopException(
                        "The copy cannot take a snapshot while these XA transactions stay prepared on the source: "
                                + earlier + ".",
                        "Commit them or roll them back there.");
            }
            control.sleep(CopyControl.POLL);
            earlier.retainAll(prepared());
        }
    }

    private Set<String> prepared() {
        return source.ask("Listing prepared XA transactions", connection -> {
            try {
                return new TreeSet<>(Queries.list(connection, "XA RECOVER CONVERT XID", row -> row.getString("data")));
            } catch (SQLException e) {
                // The applier then stops at the commit of one that it lacks.
                if (!REFUSED.contains(e.getErrorCode())) {
                    throw e;
                }
                return new TreeSet<>();
            }
        });
    }
}
