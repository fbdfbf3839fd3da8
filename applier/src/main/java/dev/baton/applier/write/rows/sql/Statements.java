package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.target.TargetSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;

/** Hands one table's statements to the session: queued where it can be, and run at once where the outcome matters. */
final class Statements {
    /**
     * A hint for behind the first keyword. A strict {@code sql_mode} refuses an ENUM's error value, and any row on which
     * one of the table's expressions warns.
     */
    private static final String LENIENT = " /*+ SET_VAR(sql_mode='NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES') */";

    /** So many rows can each give several warnings within the default {@code max_error_count}. */
    private static final int LENIENT_ROWS = 200;

    /** Large enough to spread a statement's fixed cost, and small enough for the server's caches. */
    private static final int PREFERRED_LENGTH = 512 << 10;

    /** The last two stand for the two before them if the account may not see the other table. */
    private static final Set<Integer> IDEMPOTENT_ERRORS =
            Set.of(ErrorNumber.DUPLICATE_KEY, ErrorNumber.ROW_IS_REFERENCED, ErrorNumber.NO_PARENT_ROW, 1217, 1216);

    /** Statements that run as a unit. */
    interface Work {
        void run() throws SQLException;
    }

    private final TargetSession session;
    private final boolean idempotent;
    private final TableSql table;
    private final ByteSink text;

    /** @param text the buffer in which to build them */
    Statements(TargetSession session, boolean idempotent, TableSql table, ByteSink text) {
        this.table = table;
        this.text = text;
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

    int maxRows() {
        return table.evaluatesExpressions() ? LENIENT_ROWS : Integer.MAX_VALUE;
    }

    /** Starts a statement. It is built apart from the session's queue, so a refused value leaves nothing there. */
    ByteSink begin() {
        text.truncate(0);
        return text;
    }

    /** Queues the statement. Under IDEMPOTENT it may match any number of rows. */
    void end(long expectedCount) throws SQLException {
        end(expectedCount, 0);
    }

    /** @param enumZeros how many ENUM error values it stores */
    void end(long expectedCount, int enumZeros) throws SQLException {
        boolean lenient = enumZeros > 0 || table.evaluatesExpressions();
        if (expectedCount == 1 && table.hasGeneratedNotNull() && text.array()[0] == 'I') {
            insertOneRow();
        } else {
            copyTo(session.begin(), lenient ? LENIENT : "");
            session.end(idempotent ? TargetSession.ANY_COUNT : expectedCount);
        }
        if (lenient) {
            new StoreWarnings(table, enumZeros).queueCheck(session);
        }
    }

    /** Only with IGNORE does an INSERT of one row store zero for a generated NULL, as a replica does. */
    private void insertOneRow() throws SQLException {
        session.flush();
        try {
            session.execute(copyTo(new ByteSink(), LENIENT).toArray());
        } catch (SQLException e) {
            // IGNORE would also hide a duplicate or a missing parent.
            if (e.getErrorCode() != ErrorNumber.NULL_NOT_ALLOWED
                    || session.execute(
                                    copyTo(new ByteSink(), LENIENT + " IGNORE").toArray())
                            == 0) {
                throw e;
            }
        }
    }

    /** Copies the statement, with this behind its first keyword. */
    private ByteSink copyTo(ByteSink out, String modifiers) {
        int keywordEnd = 0;
        while (text.array()[keywordEnd] != ' ') {
            keywordEnd++;
        }
        return out.bytes(text.array(), 0, keywordEnd).text(modifiers).bytes(text.array(), keywordEnd, text.size());
    }

    /** Runs the statement now, and returns how many rows it matched. */
    long endAndCount() throws SQLException {
        return session.execute(copyTo(new ByteSink(), table.evaluatesExpressions() ? LENIENT : "")
                .toArray());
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
}
