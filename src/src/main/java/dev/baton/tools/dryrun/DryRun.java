package dev.baton.tools.dryrun;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.binlog.TransactionTracker;
import dev.baton.applier.engine.ApplyLoop;
import dev.baton.applier.engine.SourceCheck;
import dev.baton.applier.engine.TargetGtids;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.MergeDryRun;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.plan.Origins;
import dev.baton.applier.plan.SpecialEvents;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.statements.ServerObjects;
import dev.baton.applier.plan.statements.StatementPlanner;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.write.AcceptedPosition;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.copy.target.CopyNeeds;
import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Follows a log from the target's checkpoint as an {@link ApplyLoop} would, with every decision and no write. */
public final class DryRun {
    private final ApplierOptions options;
    private final ApplyControls applyControls;
    private final GtidSet.Builder done;
    private final Target target;
    private final RowsPreview rows;
    private final StatementPreview statements;
    private final Checkpoint checkpoint;
    private final boolean known;
    private final AcceptedPosition acceptedPosition;
    private final Origins origins;
    private final TargetGtids targetGtids;
    private final TransactionTracker tracker;
    private final ChangeTotals total = new ChangeTotals();
    private final Map<String, ChangeTotals> prepared = new HashMap<>();
    private final Map<ChangeOutcome, Long> transactions = new EnumMap<>(ChangeOutcome.class);
    private long alreadyApplied;
    private ChangeTotals open = new ChangeTotals();
    private boolean covered;
    private boolean discarded;
    private boolean reachedUntil;
    private boolean afterBegin;
    private String xid = "";

    private DryRun(ApplierOptions options, ApplyControls applyControls, Target target, EventLog log)
            throws SQLException, IOException {
        this.applyControls = applyControls;
        this.options = options;
        this.target = target;
        ServerCharsets charsets = new ServerCharsets(target.pool());
        TablePlanning planning = new TablePlanning(options, target, charsets);
        rows = new RowsPreview(
                options, planning, ChannelTarget.writesRowImages(options, target) ? null : new Grants(target));
        statements = new StatementPreview(
                new StatementPlanner(planning.filter(), options.semantics(), new ServerObjects(target, charsets)),
                new MergeDryRun(options, planning.filter(), target),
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
        acceptedPosition = new AcceptedPosition(checkpoint, null, log.source(), new AppliedCounts());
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
        Stream.of(ChangeOutcome.values()).forEach(fate -> transactions.put(fate, 0L));
    }

    /** Unlike the applier it goes on behind a refused change, so that one run shows them all. */
    public static DryRunResult of(
            ServerAddress address, ApplierOptions options, ApplyControls applyControls, EventLog log)
            throws IOException {
        try (Target target = new Target(address, null)) {
            return new DryRun(options, applyControls, target, log).follow(log);
        } catch (SQLException e) {
            throw TargetErrors.stop("Looking at " + address, e);
        }
    }

    private DryRunResult follow(EventLog log) throws SQLException {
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
        return new DryRunResult(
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
                open = new ChangeTotals();
                afterBegin = false;
                origins.startTransaction();
                covered = acceptedPosition.covers(tracker.gtid(), tracker.file(), tracker.offset(), event.format())
                        || targetGtids.hasAlready(tracker.gtid());
                TransactionStart next = TransactionStart.of(tracker, event);
                reachedUntil = !covered && applyControls.stopsBefore(next, done::build);
                discarded = applyControls.discards(next);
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
            transactions.merge(ChangeOutcome.FILTERED, 1L, Long::sum);
            total.addStatement(ChangeOutcome.FILTERED, "(whole transactions)", "baton skip has named them", last);
        } else if (!xid.isEmpty()) {
            prepared.put(xid, open);
        } else if (origins.isEcho()) {
            transactions.merge(ChangeOutcome.FILTERED, 1L, Long::sum);
            total.addStatement(
                    ChangeOutcome.FILTERED, "(whole transactions)", "they were first made on " + target, last);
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
            SpecialEvents.decompress(event, this::accept);
        } else if (type == EventType.XA_PREPARE) {
            boolean onePhase = event.body().u8() != 0;
            xid = onePhase ? "" : xid;
        } else if (type == EventType.INCIDENT) {
            SpecialEvents.requireSkippedIncident(options);
        } else if (!EventType.isKnown(type)) {
            SpecialEvents.requireIgnorable(event);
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
                ChangeTotals held = prepared.remove(control.argument(query));
                if (held == null) {
                    open.addStatement(ChangeOutcome.UNCHECKED, "XA COMMIT", "it was prepared before this log", event);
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
