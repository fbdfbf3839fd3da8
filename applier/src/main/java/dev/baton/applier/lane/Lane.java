package dev.baton.applier.lane;

import dev.baton.applier.batch.Step;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.schema.Fingerprints;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.statement.StatementPlan;
import dev.baton.applier.target.Target;
import dev.baton.applier.target.TargetSession;
import dev.baton.applier.writer.BinlogWriter;
import dev.baton.applier.writer.RowWriter;
import dev.baton.applier.writer.sql.SqlWriter;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection on which transactions are written to the target. For one thread at a time. */
public final class Lane implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

    /** How lanes write rows. */
    public record Style(boolean rowImages, boolean idempotent) {}

    private final Target target;
    private final Style style;
    private final TargetSession session;
    private final StatementRunner statements;
    private final Map<TableName, String> written = new LinkedHashMap<>();
    private RowWriter writer;
    private boolean ownsGtid;

    public Lane(Target target, Style style) throws SQLException {
        this.target = target;
        this.style = style;
        session = target.openSession();
        statements = new StatementRunner(session);
        try {
            // Gap locks would let one lane block another on rows that they do not share.
            session.queue("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            session.flush();
            writer = newWriter();
        } catch (SQLException e) {
            target.closeSession(session);
            throw e;
        }
    }

    private RowWriter newWriter() throws SQLException {
        return style.rowImages
                ? new BinlogWriter(session, target.facts().serverId(), style.idempotent)
                : new SqlWriter(session, style.idempotent);
    }

    public long threadId() {
        return session.threadId();
    }

    /** The session, ready for a statement of baton's own behind all that has been written. */
    public TargetSession session() throws SQLException {
        writer.finish();
        session.useOwnSyntax();
        return session;
    }

    /** Makes the target log the next transaction or DDL under this GTID, and skip it if it already has. */
    private void useGtid(@Nullable Gtid gtid) throws SQLException {
        if (gtid != null || ownsGtid) {
            session.queue("SET gtid_next = '" + (gtid == null ? "AUTOMATIC" : gtid) + "'");
        }
        ownsGtid = gtid != null;
    }

    /** For the next transaction, inside which it cannot be set. */
    public void presetTimestampDefaults(String value) throws SQLException {
        session.set(StatementPlan.TIMESTAMP_DEFAULTS, value);
    }

    public void begin(@Nullable Gtid gtid) throws SQLException {
        useGtid(gtid);
        session.queue("START TRANSACTION");
    }

    /** Writes or queues the step. An error may surface as late as {@link #flush}. */
    public void write(Step step) throws SQLException {
        if (step instanceof Step.Rows rows) {
            TableDefinition table = rows.run().table().definition();
            if (table.transactional()) {
                written.put(table.name(), table.fingerprint());
            }
            writer.write(rows.run());
        } else if (step instanceof Step.Replay statement) {
            writer.finish();
            for (byte[] sql : statement.plan().sql()) {
                statements.prepare(statement);
                statements.run(statement, sql);
            }
        } else if (step instanceof Step.Savepoint savepoint) {
            session().queue("SAVEPOINT " + Sql.name(savepoint.name()));
        } else {
            session().queue(((Step.Own) step).sql());
        }
    }

    /** Runs one text of a statement that commits by itself, under the GTID if there is one. */
    public void replayAlone(Step.Replay statement, byte[] sql, @Nullable Gtid gtid) throws SQLException {
        statements.prepare(statement);
        useGtid(gtid);
        try {
            statements.run(statement, sql);
        } finally {
            // Only queued: an error from this method must mean that the statement itself failed.
            useGtid(null);
        }
    }

    /** Runs DDL that has been kept apart from its event, under the settings that it was logged with. */
    public void runAlone(String database, Map<String, String> settings, byte[] sql) throws SQLException {
        statements.runDdl(database, settings, sql);
    }

    public void flush() throws SQLException {
        writer.finish();
        session.flush();
    }

    /** COMMIT travels alone, so that it is never sent before the row counts ahead of it have been checked. */
    public void commit() throws SQLException {
        requireSameDefinitions();
        flush();
        session.execute("COMMIT");
        useGtid(null);
    }

    /** Someone may have altered a table since it was planned. Having written to it, this transaction now holds it still. */
    private void requireSameDefinitions() throws SQLException {
        if (written.isEmpty()) {
            return;
        }
        session().set("time_zone", "'+00:00'");
        List<String> current = Fingerprints.of(List.copyOf(written.keySet()), session::queryAll);
        if (!current.equals(List.copyOf(written.values()))) {
            throw new SQLException("A table was altered meanwhile", "HY000", ErrorNumber.DEFINITION_CHANGED);
        }
        written.clear();
    }

    /** Undoes the open transaction, and drops what is queued. */
    public void rollback() throws SQLException {
        session.discard();
        written.clear();
        session.execute("ROLLBACK");
        if (target.facts().setsGtids()) {
            session.execute("SET gtid_next = AUTOMATIC");
        }
        ownsGtid = false;
        writer = newWriter();
    }

    /** Rolls back, and returns whether the connection is still good. */
    public boolean tryRollback() {
        try {
            rollback();
            return true;
        } catch (SQLException e) {
            LOG.debug("A connection to the target is gone", e);
            return false;
        }
    }

    @Override
    public void close() {
        target.closeSession(session);
    }
}
