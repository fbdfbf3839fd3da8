package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Hands finished statements to the session: queued where it can be, and run at once where the outcome matters. */
final class Statements {
    /** A hint for behind the first keyword, without which an ENUM's error value is refused. */
    static final String LENIENT = "/*+ SET_VAR(sql_mode='NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES') */ ";

    /** Large enough to spread a statement's fixed cost, and small enough for the server's caches. */
    private static final int PREFERRED_LENGTH = 512 << 10;

    /** The last two stand for the two before them if the account may not see the other table. */
    private static final Set<Integer> IDEMPOTENT_ERRORS =
            Set.of(ErrorNumber.DUPLICATE_KEY, ErrorNumber.ROW_IS_REFERENCED, ErrorNumber.NO_PARENT_ROW, 1217, 1216);

    /** Deprecated syntax, a statement unsafe for the target's own log, and an index that a comparison cannot use. */
    private static final Set<Integer> UNRELATED_WARNINGS = Set.of(1287, 1592, 1739);

    /** Statements that run as a unit. */
    interface Work {
        void run() throws SQLException;
    }

    private final TargetSession session;
    private final boolean idempotent;
    private ByteSink text = new ByteSink();

    Statements(TargetSession session, boolean idempotent) {
        this.session = session;
        this.idempotent = idempotent;
    }

    boolean idempotent() {
        return idempotent;
    }

    /** The length beyond which a statement takes no further row. */
    int preferredLength() {
        return Math.min(PREFERRED_LENGTH, session.maxStatementLength());
    }

    /** Starts a statement. It is built apart from the session's queue, so a refused value leaves nothing there. */
    ByteSink begin() {
        if (text.array().length > 4 * PREFERRED_LENGTH) {
            text = new ByteSink();
        }
        text.truncate(0);
        return text;
    }

    /** Queues the statement. Under IDEMPOTENT it may match any number of rows. */
    void end(long expectedCount) throws SQLException {
        session.begin().bytes(text.array(), 0, text.size());
        session.end(idempotent ? TargetSession.ANY_COUNT : expectedCount);
    }

    /** Ends a statement that has {@link #LENIENT} if it stores any ENUM zeros, and checks that only those warned. */
    void end(long expectedCount, TableSql table, int enumZeros) throws SQLException {
        end(expectedCount);
        if (enumZeros > 0 && countAlteredValues() > enumZeros) {
            throw new StopException(
                    "A row of " + table.name() + " has a value that plain SQL cannot store.", TableSql.USE_ROWS_WRITER);
        }
    }

    /** Runs the statement now, and returns how many rows it matched. */
    long endAndCount() throws SQLException {
        end(TargetSession.ANY_COUNT);
        try (ResultSet count = session.query("SELECT ROW_COUNT()")) {
            count.next();
            return count.getLong(1);
        }
    }

    /** Runs the statement now, as a query. */
    boolean findsRow() throws SQLException {
        try (ResultSet rows = session.query(text.toArray())) {
            return rows.next();
        }
    }

    /** Runs one row's statements now, so that an error is known to be theirs. IDEMPOTENT skips the row on some. */
    void alone(Work work) throws SQLException {
        session.flush();
        try {
            work.run();
            session.flush();
        } catch (SQLException e) {
            if (e.getErrorCode() == JsonDiffs.MISFIT) {
                throw new SQLException(
                        "Could not apply JSON diff: the target's document lacks its path, or already has it",
                        "HY000",
                        ErrorNumber.JSON_DIFF_FAILED);
            }
            if (!idempotent || !IDEMPOTENT_ERRORS.contains(e.getErrorCode())) {
                throw e;
            }
        }
    }

    void checkForeignKeys(boolean check) throws SQLException {
        session.set("foreign_key_checks", check ? "1" : "0");
    }

    /** The server can warn twice about one value. Each warning beyond its max_error_count counts as one. */
    private int countAlteredValues() throws SQLException {
        Set<String> messages = new HashSet<>();
        List<? extends ResultSet> results = session.queryAll("SHOW WARNINGS; SHOW COUNT(*) WARNINGS");
        int unseen = results.get(1).next() ? results.get(1).getInt(1) : 0;
        try (ResultSet warnings = results.get(0)) {
            while (warnings.next()) {
                unseen--;
                if (!UNRELATED_WARNINGS.contains(warnings.getInt("Code"))) {
                    messages.add(warnings.getString("Message"));
                }
            }
        }
        return messages.size() + unseen;
    }
}
