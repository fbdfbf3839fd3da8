package dev.baton.applier.write.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.write.batch.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs one of the source's statements under the session settings it was logged with. */
final class StatementRunner {
    private static final int NO_DATABASE_SELECTED = 1046;
    private static final int UNKNOWN_SYSTEM_TABLE = 1109;

    /** USE cannot go back to no database. In this one, a name without a database can do no harm. */
    private static final String NO_DATABASE = "information_schema";

    private static final String REQUIRE_PRIMARY_KEY = "sql_require_primary_key";

    /** These matter only to DDL, and even setting one to the value it has takes a privilege. */
    private static final Set<String> PRIVILEGED =
            Set.of(REQUIRE_PRIMARY_KEY, "sql_generate_invisible_primary_key", "default_table_encryption");

    private final TargetSession session;
    private String selected = "";
    private boolean databaseMissing;

    StatementRunner(TargetSession session) {
        this.session = session;
    }

    /** Runs or queues one of the statement's texts. It must end as it did on the source, with or without an error. */
    void run(Write.Replay statement, byte[] sql) throws SQLException {
        int expected = statement.query().errorNumber();
        QueryEvent.Load load = statement.query().load();
        if (load != null) {
            setIfPermitted("max_error_count", LoadWarnings.MOST_KEPT);
        }
        if (expected != 0 || load != null || databaseMissing) {
            // An error is judged below, so it must be this statement's own.
            session.flush();
        } else if (statement.plan().kind() == StatementPlan.Kind.DML && !hasSemicolon(sql)) {
            // The line break ends a comment.
            session.begin().bytes(sql).u8('\n');
            session.end(TargetSession.ANY_COUNT);
            return;
        }
        try {
            session.query(sql);
        } catch (SQLException e) {
            if (expected != 0 && e.getErrorCode() == expected) {
                return;
            }
            throw explained(statement, e);
        } finally {
            if (statement.plan().kind() == StatementPlan.Kind.DDL
                    && !statement.plan().tableEffects().isConfined()) {
                selected = "";
            }
        }
        if (load != null && load.duplicates() == 0 && expected == 0) {
            LoadWarnings.refuseLosses(session, statement.plan().changed());
        }
        if (expected != 0 && !isLockError(expected) && load == null) {
            throw new SQLException("It failed on the source with error " + expected + ", but not here");
        }
    }

    /** A comment behind one would count as a further statement. */
    private static boolean hasSemicolon(byte[] sql) {
        return new String(sql, ISO_8859_1).indexOf(';') >= 0;
    }

    private static boolean isLockError(int number) {
        return number == ErrorNumber.LOCK_WAIT_TIMEOUT || number == ErrorNumber.DEADLOCK;
    }

    /** Queues the statement's settings. */
    void prepare(Write.Replay statement) throws SQLException {
        StatementPlan.Run plan = statement.plan();
        prepare(
                plan.kind(),
                plan.database(),
                statement.context(),
                plan.settings(),
                statement.threadOn(session.threadId()));
    }

    /** Runs DDL that has been kept apart from its event. */
    void runDdl(String database, Map<String, String> settings, byte[] sql) throws SQLException {
        prepare(StatementPlan.Kind.DDL, database, List.of(), settings, session.threadId());
        selected = "";
        session.execute(sql);
    }

    private void prepare(
            StatementPlan.Kind kind, String logged, List<String> context, Map<String, String> settings, long thread)
            throws SQLException {
        String database = logged.isEmpty() ? NO_DATABASE : logged;
        if (!database.equals(selected) || !context.isEmpty()) {
            session.useOwnSyntax();
        }
        if (!database.equals(selected)) {
            select(database);
        }
        for (String set : context) {
            session.queue(set);
        }
        if (kind == StatementPlan.Kind.DDL && !settings.containsKey(REQUIRE_PRIMARY_KEY)) {
            // The copy's DDL does not say, nor does an old source's.
            setIfPermitted(REQUIRE_PRIMARY_KEY, "0");
        }
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            if (needsSet(kind, setting.getKey(), setting.getValue())) {
                session.set(setting.getKey(), setting.getValue());
            }
        }
        session.actAs(thread);
    }

    /** Without the privilege, the target's own value stays. */
    private void setIfPermitted(String variable, String value) throws SQLException {
        if (differs(variable, value)) {
            try {
                session.set(variable, value);
                session.flush();
            } catch (SQLException e) {
                if (e.getErrorCode() != ErrorNumber.PRIVILEGE_NEEDED) {
                    throw e;
                }
            }
        }
    }

    private boolean needsSet(StatementPlan.Kind kind, String variable, String value) throws SQLException {
        if (variable.equals(StatementPlan.TIMESTAMP_DEFAULTS)) {
            // Other statements run in a transaction, which was opened with it.
            return kind == StatementPlan.Kind.DDL;
        }
        if (!PRIVILEGED.contains(variable)) {
            return true;
        }
        return kind != StatementPlan.Kind.DML && differs(variable, value);
    }

    private boolean differs(String variable, String value) throws SQLException {
        if (!session.has(variable, value)) {
            ResultSet differs = session.query("SELECT @@session." + variable + " <> " + value);
            if (differs.next() && differs.getBoolean(1)) {
                return true;
            }
            session.remember(variable, value);
        }
        return false;
    }

    /** A native replica needs no default database to exist, as long as the statement does not use it. */
    private void select(String database) throws SQLException {
        session.flush();
        session.forget("collation_database");
        try {
            session.execute("USE " + Sql.name(database));
            databaseMissing = false;
        } catch (SQLException e) {
            if (e.getErrorCode() != ErrorNumber.UNKNOWN_DATABASE
                    && e.getErrorCode() != ErrorNumber.DATABASE_ACCESS_DENIED) {
                throw e;
            }
            session.execute("USE " + NO_DATABASE);
            databaseMissing = true;
        }
        selected = databaseMissing ? "" : database;
    }

    private SQLException explained(Write.Replay statement, SQLException e) {
        int number = e.getErrorCode();
        boolean usedDefault = number == NO_DATABASE_SELECTED
                || number == UNKNOWN_SYSTEM_TABLE
                || String.valueOf(e.getMessage()).contains(NO_DATABASE);
        return databaseMissing && usedDefault
                ? new SQLException(
                        "Unknown database '" + statement.plan().database() + "'",
                        "42000",
                        ErrorNumber.UNKNOWN_DATABASE,
                        e)
                : e;
    }
}
