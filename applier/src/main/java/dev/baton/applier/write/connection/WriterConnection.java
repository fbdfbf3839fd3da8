package dev.baton.applier.write.connection;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.rows.BinlogWriter;
import dev.baton.applier.write.rows.RowWriter;
import dev.baton.applier.write.rows.sql.SqlWriter;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection on which transactions are written to the target. For one thread at a time. */
public final class WriterConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriterConnection.class);

    private static final int COMMIT_WAIT_SECONDS = 1;

    /** Hundreds of channels cannot each keep the buffers of their largest batch. */
    private static final int IDLE_BUFFER_SIZE = 64 << 10;

    /** How the connections write rows. */
    public record Style(boolean rowImages, boolean idempotent) {}

    private final Target target;
    private final Style style;
    private final TargetSession session;
    private final StatementRunner statements;
    private final DefinitionGuard definitions;
    private final boolean locksTables;
    private RowWriter writer;
    private boolean ownsGtid;
    private boolean commitQueued;

    public WriterConnection(Target target, Style style) throws SQLException {
        this.target = target;
        this.style = style;
        session = target.openSession();
        statements = new StatementRunner(session);
        definitions = new DefinitionGuard(session, !style.rowImages);
        locksTables = style.rowImages && session.skippedErrors().hidesMissingTable();
        try {
            if (style.rowImages && session.skippedErrors().losesRows()) {
                throw session.skippedErrors().stop();
            }
            // Gap locks would let one writer block another on rows that they do not share.
            session.queue("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            session.flush();
            writer = newWriter();
        } catch (SQLException | StopException e) {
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
            // A plain string would be read under the logged statement's collation_connection.
            session.queue("SET gtid_next = " + (gtid == null ? "AUTOMATIC" : "_binary'" + gtid + "'"));
        }
        ownsGtid = gtid != null;
    }

    /** For the next transaction, inside which it cannot be set. */
    public void presetTimestampDefaults(String value) throws SQLException {
        session.set(StatementPlan.TIMESTAMP_DEFAULTS, value);
    }

    public void begin(@Nullable Gtid gtid) throws SQLException {
        useGtid(gtid);
        commitQueued = false;
        session.queue("START TRANSACTION");
    }

    /** Writes or queues the step. An error may surface as late as {@link #flush}. */
    public void write(Write step) throws SQLException {
        if (step instanceof Write.Rows rows) {
            TableDefinition table = rows.run().table().definition();
            if (definitions.note(table)) {
                beforeFirstWrite(table);
            }
            writer.write(rows.run());
        } else if (step instanceof Write.Replay statement) {
            writer.finish();
            for (byte[] sql : statement.plan().sql()) {
                statements.prepare(statement);
                statements.run(statement, sql);
            }
        } else if (step instanceof Write.Savepoint savepoint) {
            session().queue("SAVEPOINT " + Sql.name(savepoint.name()));
        } else if (step instanceof Write.Check check) {
            session().queue(check.sql());
        } else {
            session().queue(((Write.Own) step).sql());
        }
    }

    private void beforeFirstWrite(TableDefinition table) throws SQLException {
        if (locksTables || !table.transactional()) {
            session().queue("SELECT 1 FROM " + Sql.name(table.name()) + " LIMIT 0 FOR UPDATE");
        }
        if (!table.transactional()) {
            // At the commit it would be too late.
            definitions.requireCurrent(List.of(table));
        }
        if (style.idempotent && !style.rowImages) {
            relyOnForeignKeys();
        }
    }

    /** Says that the open transaction is right only if no foreign key has come or gone since its tables were read. */
    public void relyOnForeignKeys() {
        definitions.relyOnForeignKeys();
    }

    /** Runs one text of a statement that commits by itself, under the GTID if there is one. */
    public void replayAlone(Write.Replay statement, byte[] sql, @Nullable Gtid gtid) throws SQLException {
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
        if (commitQueued) {
            useGtid(null);
        }
        session.flush();
    }

    /** Fails if one of the tables is no longer as defined, or has other foreign keys. */
    void requireCurrent(Collection<TableDefinition> tables) throws SQLException {
        session();
        definitions.relyOnForeignKeys();
        definitions.requireCurrent(List.copyOf(tables));
        definitions.clear();
    }

    /** Has the server hold back what follows until that transaction has committed, and fail if that takes long. */
    public void awaitCommit(Gtid gtid) throws SQLException {
        // The function returns 1 after its timeout, which makes the sum overflow.
        session().queue("DO ~0 + WAIT_FOR_EXECUTED_GTID_SET('" + gtid + "', " + COMMIT_WAIT_SECONDS + ")");
    }

    /**
     * Queues a commit, for a transaction whose tables a {@link DefinitionHold} has checked.
     *
     * @param last a statement that changes one row, or fails if the transaction must not commit
     */
    public void queueCommit(String last) throws SQLException {
        if (session().hasUncheckedCounts()) {
            session.flush();
        }
        session.begin().text(last);
        session.end(1);
        session.queue("COMMIT");
        definitions.clear();
        commitQueued = true;
    }

    /** COMMIT travels alone, so that it is never sent before the row counts ahead of it have been checked. */
    public void commit() throws SQLException {
        session();
        definitions.requireAllCurrent();
        definitions.clear();
        flush();
        session.execute("COMMIT");
        writer.trimBuffer(IDLE_BUFFER_SIZE);
        session.trimBuffers(IDLE_BUFFER_SIZE);
        useGtid(null);
    }

    /** Undoes the open transaction, and drops what is queued. */
    public void rollback() throws SQLException {
        session.discard();
        definitions.clear();
        session.execute("ROLLBACK");
        if (target.facts().setsGtids()) {
            session.execute("SET gtid_next = AUTOMATIC");
        }
        ownsGtid = false;
        commitQueued = false;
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
