package dev.baton.applier.engine;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.merge.Merger;
import dev.baton.applier.merge.TransactionDeferrer;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.Origins;
import dev.baton.applier.plan.SpecialEvents;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.batch.Write;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands each event of a transaction to what handles its kind. A kind that nothing handles stops the channel. */
final class EventDispatcher implements Closeable {
    private final ApplyContext context;
    private final Origins origins;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final TransactionDeferrer holder;
    private final RowsHandler rows;
    private final StatementHandler statements;
    private final XaHandler xa;
    private final EventFilter eventFilter;
    private @Nullable Event payload;
    private int version;
    private boolean afterBegin;

    EventDispatcher(
            ApplyContext context,
            Origins origins,
            Committer committer,
            NonAtomicWriter nonAtomicWriter,
            Merger merger,
            EventFilter eventFilter) {
        this.eventFilter = eventFilter;
        this.context = context;
        this.origins = origins;
        this.committer = committer;
        this.nonAtomicWriter = nonAtomicWriter;
        holder = merger.holder();
        rows = new RowsHandler(context, origins, committer, nonAtomicWriter, merger);
        statements = new StatementHandler(context, committer, nonAtomicWriter, merger);
        xa = new XaHandler(context, committer, eventFilter);
    }

    /** @param originalVersion of the server that first ran the transaction */
    void startTransaction(int originalVersion) throws IOException {
        version = originalVersion;
        afterBegin = false;
        payload = null;
        origins.startTransaction();
        committer.setOrigin(origins.origin());
        rows.endStatement();
        statements.forgetPreparation();
        xa.close();
    }

    void accept(Event event) throws SQLException, IOException {
        int type = event.type();
        if (xa.isActive() && type != EventType.XA_PREPARE) {
            holdBack(event);
        } else if (EventType.isRows(type)) {
            siftRows(event);
        } else if (type == EventType.TABLE_MAP) {
            if (eventFilter.admitsTable(event)) {
                rows.tableMap(event, false);
            }
        } else if (EventType.isStatement(type)) {
            query(event);
        } else if (type != EventType.XID && !EventType.isGtid(type)) {
            acceptRare(event);
        }
    }

    private void siftRows(Event event) throws SQLException, IOException {
        List<Event> instead = eventFilter.replaceRows(event);
        if (instead == null) {
            rows.rows(event, true);
            return;
        }
        for (Event part : instead) {
            rows.rows(part, true);
        }
        if (RowsEvent.parse(event).endsStatement()) {
            rows.endStatement();
        }
    }

    private void siftStatement(QueryEvent query) throws SQLException, IOException {
        QueryEvent admitted = eventFilter.admitStatement(query);
        if (admitted == null) {
            statements.forgetPreparation();
        } else {
            statements.statement(admitted, version, !afterBegin);
        }
    }

    private void acceptRare(Event event) throws SQLException, IOException {
        switch (event.type()) {
            case EventType.INTVAR, EventType.RAND, EventType.USER_VAR -> statements.prepare(event);
            case EventType.BEGIN_LOAD_QUERY, EventType.APPEND_BLOCK, EventType.DELETE_FILE ->
                statements.loadBlock(event);
            case EventType.XA_PREPARE -> xa.prepare(event, this::accept);
            case EventType.TRANSACTION_PAYLOAD -> {
                payload = event;
                SpecialEvents.decompress(event, this::accept);
            }
            case EventType.INCIDENT -> SpecialEvents.requireSkippedIncident(context.options());
            case EventType.ROWS_QUERY, EventType.IGNORABLE, EventType.TRANSACTION_CONTEXT, EventType.VIEW_CHANGE -> {}
            default -> SpecialEvents.requireIgnorable(event);
        }
    }

    private void query(Event event) throws SQLException, IOException {
        rows.endStatement();
        origins.see(event);
        committer.setOrigin(origins.origin());
        QueryEvent query = QueryEvent.parse(event);
        rows.see(query);
        QueryEvent.Control control = QueryEvent.Control.of(event);
        if (control == QueryEvent.Control.BEGIN) {
            afterBegin = true;
        } else if (!origins.isEcho() && control != QueryEvent.Control.COMMIT) {
            statement(query, control);
        }
    }

    private void statement(QueryEvent query, QueryEvent.Control control) throws SQLException, IOException {
        switch (control) {
            case NONE -> siftStatement(query);
            case ROLLBACK -> committer.rollBack();
            case SAVEPOINT -> {
                String name = Sql.unquoteName(control.argument(query));
                committer.add(new Write.Savepoint(name));
                holder.noteSavepoint("SAVEPOINT " + Sql.name(name));
            }
            case ROLLBACK_TO -> {
                String sql = "ROLLBACK TO " + Sql.name(Sql.unquoteName(control.argument(query)));
                committer.goDirect();
                committer.add(new Write.Own(sql));
                holder.noteSavepoint(sql);
            }
            case XA_START -> {
                afterBegin = true;
                xa.start(control.argument(query), query.event(), payload == null ? query.event() : payload);
            }
            case XA_COMMIT -> {
                afterBegin = true;
                xa.commit(control.argument(query), nonAtomicWriter.answer(), this::accept);
            }
            case XA_ROLLBACK -> xa.rollBack(control.argument(query));
            case BEGIN, COMMIT, XA_END -> {}
        }
    }

    /** Keeps an XA transaction's event for its commit. Until then only the filters see it. */
    private void holdBack(Event event) throws SQLException, IOException {
        int type = event.type();
        // Replaying one of these would start another replay, which may be this very one.
        if (type == EventType.TRANSACTION_PAYLOAD
                || QueryEvent.Control.of(event) == QueryEvent.Control.XA_START
                || QueryEvent.Control.of(event) == QueryEvent.Control.XA_COMMIT) {
            throw ByteReader.damaged("it holds a transaction inside an XA transaction");
        }
        xa.hold(event);
        if (type == EventType.TABLE_MAP) {
            xa.noteVerdict(rows.tableMap(event, true));
        } else if (EventType.isRows(type)) {
            rows.rows(event, false);
        } else if (EventType.isStatement(type) && QueryEvent.Control.of(event) == QueryEvent.Control.NONE) {
            QueryEvent query = QueryEvent.parse(event);
            xa.noteVerdict(query, statements.passesFilters(query, version));
        }
    }

    @Override
    public void close() throws IOException {
        xa.close();
    }
}
