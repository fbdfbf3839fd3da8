package dev.baton.applier.plan;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.support.TempFolder;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the events of transactions into steps. It holds no connection. A kind of event that it does not know stops it. */
public final class Planner implements Closeable {
    private final ApplierOptions options;
    private final Origins origins;
    private final EventFilter eventFilter;
    private final SchemaHistory history;
    private final RowAndColumnRules rowAndColumnRules;
    private final Sink sink;
    private final RowsPlanner rows;
    private final QueryPlanner queries;
    private final XaPlanner xa;
    private Step.Treatment treatment = Step.Treatment.APPLY;
    private String origin;
    private @Nullable Event payload;
    private boolean afterBegin;
    private int version;

    /**
     * Where in which log planning starts.
     *
     * @param sessions as the checkpoint has them
     */
    public record Start(
            String sourceUuid,
            String targetUuid,
            SourceSessions sessions,
            SchemaHistory history,
            EventFilter eventFilter) {}

    public Planner(ApplierOptions options, TargetSchema target, TempFolder folder, Start start, Sink sink) {
        this.options = options;
        this.sink = sink;
        eventFilter = start.eventFilter;
        history = start.history;
        rowAndColumnRules = target.filter().rowAndColumnRules();
        origins = new Origins(start.sourceUuid, start.targetUuid, options.preserveGtids(), start.sessions.claims());
        origin = origins.origin();
        rows = new RowsPlanner(options, target, sink);
        queries = new QueryPlanner(
                options, target, start.history, folder, start.sessions.temporaryTables(), rows::beforeDdl, sink);
        xa = new XaPlanner(options, target, folder, sink);
    }

    /** @param originalVersion of the server that first ran the transaction */
    public void begin(Step.Begin begin, int originalVersion) throws SQLException, IOException {
        sink.accept(begin);
        treatment = begin.treatment();
        version = originalVersion;
        afterBegin = false;
        payload = null;
        origins.startTransaction();
        reportOrigin();
        rows.endStatement();
        queries.startTransaction(originalVersion);
        xa.close();
    }

    /** Takes each event of the open transaction, its first and last too. */
    public void accept(Event event) throws SQLException, IOException {
        if (treatment == Step.Treatment.APPLY) {
            plan(event);
        } else if (event.type() == EventType.QUERY && QueryEvent.Control.of(event) == QueryEvent.Control.NONE) {
            // The source has changed, whatever the target does.
            follow(history.changeOf(QueryEvent.parse(event), version));
        } else if (treatment == Step.Treatment.DISCARD) {
            QueryEvent.Control control = QueryEvent.Control.of(event);
            if (control == QueryEvent.Control.XA_COMMIT || control == QueryEvent.Control.XA_ROLLBACK) {
                sink.accept(new Step.XaEnd(control.argument(QueryEvent.parse(event))));
            }
        }
    }

    /** @param file with {@code offset}, where the transaction ends in the source's log */
    public void end(@Nullable Gtid gtid, String file, long offset, Event last) throws SQLException, IOException {
        Map<TableName, @Nullable String> definitions = history.endTransaction();
        if (!definitions.isEmpty()) {
            sink.accept(new Step.Definitions(definitions));
        }
        SourceSessions sessions = new SourceSessions(queries.temporaryTables(), origins.claims());
        boolean quiet = treatment == Step.Treatment.RECORD || origins.isMarked();
        sink.accept(new Step.Commit(new TransactionEnd(gtid, file, offset, last, sessions, quiet), origins.isEcho()));
    }

    public void afterSourceRestart() throws SQLException, IOException {
        sink.accept(new Step.SourceRestart());
        queries.dropTemporaryTables();
        origins.forgetThreads();
    }

    /** Has the target's definitions read again when they are next needed. */
    public void forgetPlans() {
        rows.forgetPlans();
    }

    private void plan(Event logged) throws SQLException, IOException {
        int type = logged.type();
        Event event = type == EventType.TABLE_MAP && !origins.isEcho() ? history.complete(logged) : logged;
        if (xa.isActive() && type != EventType.XA_PREPARE) {
            holdBack(event);
        } else if (EventType.isRows(type)) {
            planRows(event);
        } else if (type == EventType.TABLE_MAP) {
            if (eventFilter.admitsTable(event)) {
                rows.tableMap(event, false);
            }
        } else if (EventType.isStatement(type)) {
            planQuery(event);
        } else if (type != EventType.XID && !EventType.isGtid(type)) {
            planOther(event);
        }
    }

    private void planRows(Event event) throws SQLException, IOException {
        List<Event> instead = eventFilter.replaceRows(event);
        if (instead == null) {
            rows(RowsEvent.parse(event), true);
            return;
        }
        for (Event part : instead) {
            rows(RowsEvent.parse(part), true);
        }
        if (RowsEvent.parse(event).endsStatement()) {
            rows.endStatement();
        }
    }

    /** @param applies false if the rows are to be passed over for now */
    private void rows(RowsEvent event, boolean applies) throws SQLException, IOException {
        OriginMarker marker = rows.markerIn(event);
        if (marker != null) {
            origins.see(marker);
            reportOrigin();
        }
        if (applies && !origins.isEcho()) {
            rows.plan(event);
        }
        if (event.endsStatement()) {
            rows.endStatement();
        }
    }

    private void planOther(Event event) throws SQLException, IOException {
        switch (event.type()) {
            case EventType.INTVAR, EventType.RAND, EventType.USER_VAR -> queries.prepare(event);
            case EventType.BEGIN_LOAD_QUERY, EventType.APPEND_BLOCK, EventType.DELETE_FILE -> queries.loadBlock(event);
            case EventType.XA_PREPARE -> xa.prepare(event, this::plan);
            case EventType.TRANSACTION_PAYLOAD -> {
                payload = event;
                Payload.forEachEvent(event, this::plan);
            }
            case EventType.INCIDENT -> SpecialEvents.requireSkippedIncident(options);
            case EventType.ROWS_QUERY, EventType.IGNORABLE, EventType.TRANSACTION_CONTEXT, EventType.VIEW_CHANGE -> {}
            default -> SpecialEvents.requireIgnorable(event);
        }
    }

    private void planQuery(Event event) throws SQLException, IOException {
        rows.endStatement();
        origins.see(event);
        reportOrigin();
        QueryEvent query = QueryEvent.parse(event);
        rows.see(query);
        QueryEvent.Control control = QueryEvent.Control.of(event);
        SchemaChange change = control == QueryEvent.Control.NONE ? history.changeOf(query, version) : null;
        if (control == QueryEvent.Control.BEGIN) {
            afterBegin = true;
        } else if (!origins.isEcho()) {
            planQuery(query, control);
        }
        if (change != null) {
            follow(change);
        }
    }

    private void follow(SchemaChange change) throws SQLException, IOException {
        history.apply(change);
        for (Map.Entry<TableName, Set<TableName>> entry :
                rowAndColumnRules.follow(change).entrySet()) {
            sink.accept(new Step.Inheritance(entry.getKey(), entry.getValue()));
        }
    }

    private void planQuery(QueryEvent query, QueryEvent.Control control) throws SQLException, IOException {
        switch (control) {
            case NONE -> queries.plan(eventFilter.admitStatement(query), !afterBegin);
            case ROLLBACK -> sink.accept(new Step.Rollback());
            case SAVEPOINT, ROLLBACK_TO ->
                sink.accept(new Step.Savepoint(
                        Sql.unquoteName(control.argument(query)), control == QueryEvent.Control.ROLLBACK_TO));
            case XA_START -> {
                afterBegin = true;
                xa.start(control.argument(query), query.event(), payload == null ? query.event() : payload);
            }
            case XA_COMMIT -> {
                afterBegin = true;
                if (!eventFilter.isShut()) {
                    xa.commit(control.argument(query), query, this::plan);
                }
                sink.accept(new Step.XaEnd(control.argument(query)));
            }
            case XA_ROLLBACK -> sink.accept(new Step.XaEnd(control.argument(query)));
            case BEGIN, COMMIT, XA_END -> {}
        }
    }

    /** Keeps an XA transaction's event for its commit. Until then only the filters see it. */
    private void holdBack(Event event) throws SQLException, IOException {
        int type = event.type();
        QueryEvent.Control control = QueryEvent.Control.of(event);
        // Replaying one of these would start another replay, which may be this very one.
        if (type == EventType.TRANSACTION_PAYLOAD
                || control == QueryEvent.Control.XA_START
                || control == QueryEvent.Control.XA_COMMIT) {
            throw ByteReader.damaged("it holds a transaction inside an XA transaction");
        }
        xa.hold(event);
        if (type == EventType.TABLE_MAP) {
            xa.noteVerdict(rows.tableMap(event, true));
        } else if (EventType.isRows(type)) {
            rows(RowsEvent.parse(event), false);
        } else if (EventType.isStatement(type) && control == QueryEvent.Control.NONE) {
            QueryEvent query = QueryEvent.parse(event);
            xa.noteVerdict(query, queries.passesFilters(query));
        }
    }

    private void reportOrigin() throws SQLException, IOException {
        if (!origins.origin().equals(origin)) {
            origin = origins.origin();
            sink.accept(new Step.Origin(origin));
        }
    }

    @Override
    public void close() throws IOException {
        xa.close();
    }
}
