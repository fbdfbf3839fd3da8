package dev.baton.applier.preview;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TransactionTracker;
import dev.baton.applier.checkpoint.Checkpoint;
import dev.baton.applier.checkpoint.CheckpointStore;
import dev.baton.applier.checkpoint.OriginMarker;
import dev.baton.applier.commit.Destination;
import dev.baton.applier.commit.Frontier;
import dev.baton.applier.commit.Ledger;
import dev.baton.applier.connection.ServerAddress;
import dev.baton.applier.copy.CopyNeeds;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Forecast;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.pace.Orders;
import dev.baton.applier.pace.Upcoming;
import dev.baton.applier.plan.TablePlanning;
import dev.baton.applier.replay.Attempt;
import dev.baton.applier.replay.Origins;
import dev.baton.applier.replay.RareEvents;
import dev.baton.applier.replay.SourceCheck;
import dev.baton.applier.replay.TargetGtids;
import dev.baton.applier.statement.ServerObjects;
import dev.baton.applier.statement.StatementPlanner;
import dev.baton.applier.target.Grants;
import dev.baton.applier.target.ServerCharsets;
import dev.baton.applier.target.Target;
import dev.baton.applier.target.TargetErrors;
import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Follows a log from the target's checkpoint as an {@link Attempt} would, with every decision and no write. */
public final class DryRun {
    private final ApplierOptions options;
    private final Orders orders;
    private final GtidSet.Builder done;
    private final Target target;
    private final RowsPreview rows;
    private final StatementPreview statements;
    private final Checkpoint checkpoint;
    private final boolean known;
    private final Frontier frontier;
    private final Origins origins;
    private final TargetGtids targetGtids;
    private final TransactionTracker tracker;
    private final Tally total = new Tally();
    private final Map<String, Tally> prepared = new HashMap<>();
    private final Map<Fate, Long> transactions = new EnumMap<>(Fate.class);
    private long alreadyApplied;
    private Tally open = new Tally();
    private boolean covered;
    private boolean discarded;
    private boolean reachedUntil;
    private boolean afterBegin;
    private String xid = "";

    private DryRun(ApplierOptions options, Orders orders, Target target, EventLog log)
            throws SQLException, IOException {
        this.orders = orders;
        this.options = options;
        this.target = target;
        ServerCharsets charsets = new ServerCharsets(target.pool());
        TablePlanning planning = new TablePlanning(options, target, charsets);
        rows = new RowsPreview(
                options, planning, Destination.writesRowImages(options, target) ? null : new Grants(target));
        statements = new StatementPreview(
                new StatementPlanner(planning.filter(), options.semantics(), new ServerObjects(target, charsets)),
                new Forecast(options, planning.filter(), target),
                rows);
        Checkpoint stored = new CheckpointStore(options.channel()).peek(target);
        known = stored != null;
        SourceCheck.verifyStart(options.channel(), stored, log);
        checkpoint = stored != null ? stored : Checkpoint.atStartOf(log);
        if (known && CopyNeeds.isDue(options, target)) {
            throw new StopException(
                    "Channel " + options.channel() + " has tables left to copy, so its log alone shows nothing.",
                    "Let baton run finish the copy, or look at the tables with baton check.");
        }
        done = checkpoint.position().gtids().toBuilder();
        frontier = new Frontier(checkpoint, null, log.source(), new Ledger());
        origins = new Origins(
                log.source().uuid(),
                target.facts().uuid(),
                options.preserveGtids(),
                checkpoint.sessions().claims());
        targetGtids = new TargetGtids(target, options.preserveGtids(), log.source());
        tracker = new TransactionTracker(new Position(
                GtidSet.EMPTY,
                checkpoint.position().file(),
                checkpoint.position().offset()));
        Stream.of(Fate.values()).forEach(fate -> transactions.put(fate, 0L));
    }

    /** Unlike the applier it goes on behind a refused change, so that one run shows them all. */
    public static Preview of(ServerAddress address, ApplierOptions options, Orders orders, EventLog log)
            throws IOException {
        try (Target target = new Target(address, null)) {
            return new DryRun(options, orders, target, log).follow(log);
        } catch (SQLException e) {
            throw TargetErrors.stop("Looking at " + address, e);
        }
    }

    private Preview follow(EventLog log) throws SQLException {
        String error = null;
        try (EventLog.Cursor cursor = log.open(checkpoint.position())) {
            for (Event event = cursor.poll(); event != null && !reachedUntil; event = cursor.poll()) {
                acceptAt(event);
            }
            if (tracker.inTransaction() && !covered && !reachedUntil) {
                error = "The log ends inside a transaction, of which nothing would be applied.";
            }
        } catch (StopException e) {
            error = e.getMessage();
        } catch (IOException e) {
            error = "The log cannot be read further: " + e.getMessage() + ".";
        }
        return new Preview(
                options.channel(),
                known ? checkpoint.position().toString() : null,
                alreadyApplied,
                transactions,
                prepared.size(),
                total.changes(),
                error);
    }

    private void acceptAt(Event event) throws SQLException, IOException {
        try {
            TransactionTracker.Part part = tracker.accept(event);
            if (part.starts()) {
                open = new Tally();
                afterBegin = false;
                origins.startTransaction();
                covered = frontier.covers(tracker.gtid(), tracker.file(), tracker.offset(), event.format())
                        || targetGtids.hasAlready(tracker.gtid());
                Upcoming next = Upcoming.of(tracker, event);
                reachedUntil = !covered && orders.stopsBefore(next, done::build);
                discarded = orders.discards(next);
            }
            if (reachedUntil) {
                return;
            }
            if (part != TransactionTracker.Part.OUTSIDE && !covered && !discarded) {
                accept(event);
            }
            if (part.ends()) {
                end(event);
            }
        } catch (StopException e) {
            throw e.at(event.location());
        }
    }

    private void end(Event last) {
        Gtid gtid = tracker.gtid();
        if (gtid != null) {
            done.add(gtid);
        }
        if (covered) {
            alreadyApplied++;
        } else if (discarded) {
            transactions.merge(Fate.FILTERED, 1L, Long::sum);
            total.addStatement(Fate.FILTERED, "(whole transactions)", "baton skip has named them", last);
        } else if (!xid.isEmpty()) {
            prepared.put(xid, open);
        } else if (origins.isEcho()) {
            transactions.merge(Fate.FILTERED, 1L, Long::sum);
            total.addStatement(Fate.FILTERED, "(whole transactions)", "they were first made on " + target, last);
        } else {
            transactions.merge(open.fate(), 1L, Long::sum);
            total.addAll(open);
        }
        xid = "";
    }

    private void accept(Event event) throws SQLException, IOException {
        int type = event.type();
        if (EventType.isRows(type)) {
            acceptRows(RowsEvent.parse(event));
        } else if (type == EventType.TABLE_MAP) {
            rows.tableMap(event, open);
        } else if (EventType.isStatement(type)) {
            query(QueryEvent.parse(event));
        } else if (type == EventType.TRANSACTION_PAYLOAD) {
            RareEvents.decompress(event, this::accept);
        } else if (type == EventType.XA_PREPARE) {
            boolean onePhase = event.body().u8() != 0;
            xid = onePhase ? "" : xid;
        } else if (type == EventType.INCIDENT) {
            RareEvents.requireSkippedIncident(options);
        } else if (!EventType.isKnown(type)) {
            RareEvents.requireIgnorable(event);
        }
    }

    private void acceptRows(RowsEvent event) {
        Event markerMap = rows.markerMapOf(event);
        OriginMarker marker = markerMap == null ? null : OriginMarker.read(markerMap, event);
        if (marker != null) {
            origins.see(marker);
        }
        rows.rows(event, open);
    }

    private void query(QueryEvent query) {
        Event event = query.event();
        origins.see(event);
        QueryEvent.Control control = QueryEvent.Control.of(event);
        switch (control) {
            case NONE -> {
                int version = tracker.originalVersion(event);
                if (!origins.isEcho()) {
                    statements.statement(query, version, !afterBegin, open);
                }
            }
            case XA_START -> xid = control.argument(query);
            case XA_COMMIT -> {
                Tally held = prepared.remove(control.argument(query));
                if (held == null) {
                    open.addStatement(Fate.UNCHECKED, "XA COMMIT", "it was prepared before this log", event);
                } else {
                    open = held;
                }
            }
            case XA_ROLLBACK -> prepared.remove(control.argument(query));
            case BEGIN, COMMIT, ROLLBACK, SAVEPOINT, ROLLBACK_TO, XA_END -> {}
        }
        afterBegin |= control == QueryEvent.Control.BEGIN || control == QueryEvent.Control.XA_START;
    }
}
