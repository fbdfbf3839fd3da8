package dev.baton.applier.mysql.target;

import dev.baton.applier.support.Clock;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares out the connections that a channel may have beyond those it needs. Together they stay within the channel's
 * cap, and leave half of the target's {@code max_connections} and of the account's limit free. For any thread.
 */
public final class ConnectionBudget {
    /** Its lock, two writers, and up to three for look-ups. */
    public static final int NEEDED = 6;

    private static final Logger LOG = LoggerFactory.getLogger(ConnectionBudget.class);
    private static final Duration RECHECK = Duration.ofSeconds(1);

    /** A limit of the target's, and how many connections count against it. */
    record Usage(int limit, int used) {
        /** This channel's part of what is free, so that channels which ask at once do not each take it all. */
        int share() {
            int free = limit / 2 - used;
            return free <= 0 ? free : Math.min(free, Math.max(1, free * 3 / Math.max(1, used)));
        }
    }

    @FunctionalInterface
    interface Usages {
        List<Usage> read() throws SQLException;
    }

    private final Usages usages;
    private final Clock clock;
    private int underCap;
    private int underLimits;
    private long readNanos;

    ConnectionBudget(Target target, int cap, Clock clock) {
        this(() -> read(target), cap, clock);
    }

    ConnectionBudget(Usages usages, int cap, Clock clock) {
        this.usages = usages;
        this.clock = clock;
        underCap = cap - NEEDED;
        readNanos = clock.nanos() - RECHECK.toNanos();
    }

    /**
     * Says how many connections the caller may have from now on, which it then opens or closes. That can be fewer than
     * it holds, so it should ask again as long as it holds any. It asks the target at most once a second.
     *
     * @param held what the last call returned
     */
    public synchronized int adjust(int held, int wanted) {
        if (wanted > 0 && held + underCap > 0 && clock.nanos() - readNanos >= RECHECK.toNanos()) {
            underLimits = share();
            readNanos = clock.nanos();
        }
        int granted = Math.max(0, Math.min(wanted, held + Math.min(underCap, underLimits)));
        underCap -= granted - held;
        underLimits -= granted - held;
        return granted;
    }

    private int share() {
        try {
            return usages.read().stream().mapToInt(Usage::share).min().orElseThrow();
        } catch (SQLException e) {
            // The connections that the channel needs will report what is wrong.
            LOG.debug("Cannot count the target's connections", e);
            return 0;
        }
    }

    private static List<Usage> read(Target target) throws SQLException {
        try (Connection connection = target.pool().getConnection();
                Statement statement = connection.createStatement()) {
            // The session's value is the account's own limit, if it has one.
            ResultSet row = statement.executeQuery("SELECT @@max_connections, @@session.max_user_connections");
            row.next();
            int serverLimit = row.getInt(1);
            int accountLimit = row.getInt(2);
            row = statement.executeQuery("SHOW GLOBAL STATUS LIKE 'Threads_connected'");
            row.next();
            Usage server = new Usage(serverLimit, row.getInt(2));
            if (accountLimit == 0) {
                return List.of(server);
            }
            int own = 0;
            for (row = statement.executeQuery("SHOW PROCESSLIST"); row.next(); ) {
                own += target.address().user().equals(row.getString("User")) ? 1 : 0;
            }
            return List.of(server, new Usage(accountLimit, own));
        }
    }
}
