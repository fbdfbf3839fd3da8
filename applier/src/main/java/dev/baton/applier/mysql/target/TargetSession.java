package dev.baton.applier.mysql.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.driver.RawQuery;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One connection that writes to the target. It sends SQL as the bytes it is given, packs queued statements into few
 * round trips, and sets a session variable only when its value changes. For one thread at a time.
 */
public final class TargetSession {
    /** For a statement that may match any number of rows. */
    public static final long ANY_COUNT = -1;

    private static final int FLUSH_SIZE = 512 << 10;
    private static final int KEPT_BUFFER_SIZE = 6 * FLUSH_SIZE;
    private static final int PACKET_OVERHEAD = 1024;
    private static final int NO_OPEN_SET = -1;
    private static final int SET_ROOM = 100;

    /** STRICT_ALL_TABLES, NO_AUTO_VALUE_ON_ZERO and ALLOW_INVALID_DATES. A string would need a SET of its own. */
    private static final String OWN_SQL_MODE = Integer.toString(1 << 22 | 1 << 19 | 1 << 25);

    /** These decide what a string literal means. */
    private static final Set<String> READ_STRINGS = Set.of("character_set_client", "collation_connection");

    private final Connection connection;
    private final RawQuery raw;
    private final SkippedErrors skippedErrors;
    private final int maxStatementLength;
    private final long threadId;
    private final boolean hasCascadeTriggers;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Long> expectedCounts = new ArrayList<>();
    private final Map<Integer, Queries.RowHandler> handlers = new HashMap<>();
    private final ByteSink queue = new ByteSink();
    private int statementStart;

    /** Where the queue ended after the last SET, to which further assignments can be added. */
    private int openSetEnd = NO_OPEN_SET;

    private boolean openSetChangesStrings;
    private boolean actsAsOthers;

    /** Takes over a connection that allows multiple statements. */
    TargetSession(Connection connection, SkippedErrors skippedErrors) throws SQLException {
        this.skippedErrors = skippedErrors;
        this.connection = connection;
        raw = new RawQuery(connection);
        ResultSet facts = raw.run("SELECT @@max_allowed_packet, CONNECTION_ID(), 0 /*!90700 + 1 */")
                .get(0);
        facts.next();
        maxStatementLength = facts.getInt(1) - PACKET_OVERHEAD;
        threadId = facts.getLong(2);
        hasCascadeTriggers = facts.getBoolean(3);
    }

    /** The id under which the target logs this connection's statements. */
    public long threadId() {
        return threadId;
    }

    /** Takes on a source connection's id, which CONNECTION_ID() returns and temporary tables belong to. */
    public void actAs(long thread) throws SQLException {
        // Setting it takes a privilege, even to the value it has.
        actsAsOthers |= thread != threadId;
        if (actsAsOthers) {
            set("pseudo_thread_id", Long.toString(thread));
        }
    }

    /** Those of the server that this connection has reached, which may have been restarted or replaced. */
    public SkippedErrors skippedErrors() {
        return skippedErrors;
    }

    RawQuery raw() {
        return raw;
    }

    public Connection connection() {
        return connection;
    }

    /** The most bytes that {@code max_allowed_packet} leaves for a statement. */
    public int maxStatementLength() {
        return maxStatementLength;
    }

    /** Queues a SET, unless the variable already has this value. The value is an SQL expression. */
    public void set(String variable, String value) throws SQLException {
        if (value.equals(variables.put(variable, value))) {
            return;
        }
        // The server reads all of a SET before it assigns anything.
        if (openSetEnd == queue.size()
                && !(openSetChangesStrings && value.indexOf('\'') >= 0)
                && queue.size() + SET_ROOM + value.length() < maxStatementLength) {
            queue.text(",@@session." + variable + "=" + value);
        } else {
            queue("SET @@session." + variable + "=" + value);
            openSetChangesStrings = false;
        }
        openSetEnd = expectedCounts.isEmpty() ? NO_OPEN_SET : queue.size();
        openSetChangesStrings |= READ_STRINGS.contains(variable);
    }

    /** Whether the variable is known to have this value. */
    public boolean has(String variable, String value) {
        return value.equals(variables.get(variable));
    }

    /** Notes that the variable has been found to have this value. */
    public void remember(String variable, String value) {
        variables.put(variable, value);
    }

    /** Whether a flush could find fault with a queued statement that the server took: by its count or its result. */
    public boolean hasUncheckedCounts() {
        return !handlers.isEmpty() || expectedCounts.stream().anyMatch(count -> count != ANY_COUNT);
    }

    /** Notes that a statement has changed the variable. */
    public void forget(String variable) {
        variables.remove(variable);
    }

    /** Makes the server read what follows as baton writes it: names in UTF-8, and strings unconverted. Also undoes
     * what a replayed statement has set and no writer sets by itself. */
    public void useOwnSyntax() throws SQLException {
        actAs(threadId);
        set("character_set_client", "binary");
        // Not binary: opening a table reads its partitions' bounds under this, and would put rows in the wrong ones.
        set("collation_connection", "utf8mb4_bin");
        set("sql_mode", OWN_SQL_MODE);
        set("sql_auto_is_null", "0");
        if (hasCascadeTriggers) {
            set("enable_cascade_triggers", "0");
        }
    }

    /** Starts a statement. Append its text, then call {@link #end}. */
    public ByteSink begin() {
        if (!expectedCounts.isEmpty()) {
            queue.u8(';');
        }
        statementStart = queue.size();
        return queue;
    }

    /** The bytes appended since {@link #begin}. */
    private int statementLength() {
        return queue.size() - statementStart;
    }

    /** Queues the statement. If it then matches another number of rows, the flush fails with error 1032. */
    public void end(long expectedCount) throws SQLException {
        end(expectedCount, null);
    }

    private void end(long expectedCount, Queries.@Nullable RowHandler handler) throws SQLException {
        if (statementLength() > maxStatementLength) {
            int length = statementLength();
            discard();
            throw new SQLException(
                    "A statement of " + length + " bytes exceeds the target's max_allowed_packet",
                    "HY000",
                    ErrorNumber.PACKET_TOO_LARGE);
        }
        if (queue.size() > maxStatementLength) {
            byte[] last = Arrays.copyOfRange(queue.array(), statementStart, queue.size());
            queue.truncate(statementStart - 1);
            flush();
            queue.bytes(last);
        }
        if (handler != null) {
            handlers.put(expectedCounts.size(), handler);
        }
        expectedCounts.add(expectedCount);
        if (queue.size() >= FLUSH_SIZE) {
            flush();
        }
    }

    public void queue(String sql) throws SQLException {
        begin().text(sql);
        end(ANY_COUNT);
    }

    /** Queues a query, whose rows the flush gives to the handler. */
    public void queue(String sql, Queries.RowHandler handler) throws SQLException {
        begin().text(sql);
        end(ANY_COUNT, handler);
    }

    /** Sends what is queued. After an error, the statements behind the failing one have not run. */
    public void flush() throws SQLException {
        if (!expectedCounts.isEmpty()) {
            sendQueue();
        }
    }

    private List<? extends ResultSet> sendQueue() throws SQLException {
        try {
            List<? extends ResultSet> results = send(queue.array(), queue.size());
            for (int i = 0; i < expectedCounts.size(); i++) {
                if (expectedCounts.get(i) != ANY_COUNT
                        && expectedCounts.get(i) != RawQuery.matchedRows(results.get(i))) {
                    throw new SQLException("Can't find record", "HY000", ErrorNumber.ROW_NOT_FOUND);
                }
                for (Queries.RowHandler handler = handlers.get(i);
                        handler != null && results.get(i).next(); ) {
                    handler.accept(results.get(i));
                }
            }
            return results;
        } finally {
            clearQueue();
        }
    }

    /** Sends statements in one round trip with the queue, whose counts are therefore checked only after they have run. */
    private List<? extends ResultSet> sendBehindQueue(byte[] sql) throws SQLException {
        int queued = expectedCounts.size();
        if (queued == 0 || queue.size() + sql.length >= Math.min(FLUSH_SIZE, maxStatementLength)) {
            flush();
            return send(sql, sql.length);
        }
        begin().bytes(sql);
        List<? extends ResultSet> results = sendQueue();
        return results.subList(queued, results.size());
    }

    /** Runs one statement now, once those that are queued have succeeded, and returns the rows it matched. */
    public long execute(byte[] sql) throws SQLException {
        flush();
        return RawQuery.matchedRows(send(sql, sql.length).get(0));
    }

    public long execute(String sql) throws SQLException {
        return execute(sql.getBytes(UTF_8));
    }

    /** Runs a query now, in one round trip with the statements that are queued. */
    public ResultSet query(byte[] sql) throws SQLException {
        return sendBehindQueue(sql).get(0);
    }

    public ResultSet query(String sql) throws SQLException {
        return query(sql.getBytes(UTF_8));
    }

    /** Likewise, several queries. */
    public List<? extends ResultSet> queryAll(String sql) throws SQLException {
        return sendBehindQueue(sql.getBytes(UTF_8));
    }

    /** Drops what is queued. */
    public void discard() {
        clearQueue();
        variables.clear();
    }

    private List<? extends ResultSet> send(byte[] sql, int length) throws SQLException {
        try {
            return raw.run(sql, length);
        } catch (SQLException e) {
            variables.clear();
            throw e;
        }
    }

    private void clearQueue() {
        expectedCounts.clear();
        handlers.clear();
        statementStart = 0;
        openSetEnd = NO_OPEN_SET;
        queue.clear(KEPT_BUFFER_SIZE);
    }

    /** While nothing is queued, gives up the buffers that have grown beyond this size. */
    public void trimBuffers(int keptSize) {
        queue.clear(keptSize);
        raw.trimBuffer(keptSize);
    }
}
