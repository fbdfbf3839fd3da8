package dev.baton.tools.dryrun;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.engine.LogReader;
import dev.baton.applier.engine.SourceCheck;
import dev.baton.applier.engine.StoredHistory;
import dev.baton.applier.engine.TargetGtids;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.TransactionGate;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.Planner;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.TempFolder;
import dev.baton.applier.write.AcceptedPosition;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.InDoubtAnswer;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.checkpoint.MaskKeyRecord;
import dev.baton.copy.target.CopyNeeds;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Follows a log from the target's checkpoint with the applier's own planner, and writes nothing. */
public final class DryRun implements LogReader.Listener {
    private final ApplyControls controls;
    private final GtidSet.Builder done;
    private final DryRunSink sink;

    private DryRun(ApplyControls controls, Checkpoint checkpoint, DryRunSink sink) {
        this.controls = controls;
        this.sink = sink;
        done = checkpoint.position().gtids().toBuilder();
    }

    /**
     * Unlike the applier it goes on behind a refused change, so that one run shows them all.
     *
     * @param observer sees each step too
     */
    public static DryRunResult of(
            ServerAddress address,
            ApplierOptions options,
            ApplyControls controls,
            EventLog log,
            SourceCatalog catalog,
            Sink observer,
            Clock clock)
            throws IOException {
        try (Target target = new Target(address, null);
                TempFolder folder = new TempFolder()) {
            Checkpoint stored = new CheckpointStore(options.channel()).peek(target);
            MaskKeyRecord.require(target, options.channel(), options.columnRules());
            SourceCheck.verifyStart(options.channel(), stored, log);
            if (stored != null && CopyNeeds.isDue(options, target)) {
                throw new StopException(
                        "Channel " + options.channel() + " has tables left to copy, so its log alone shows nothing.",
                        "Let baton run finish the copy, or look at the tables with baton check.");
            }
            Checkpoint checkpoint = stored != null ? stored : Checkpoint.atStartOf(log);
            TablePlanning planning = new TablePlanning(options, target, new ServerCharsets(target.pool()));
            DryRunSink sink = new DryRunSink(
                    options,
                    target,
                    new DryRunSchema(
                            options, target, planning, folder, ChannelTarget.writesRowImages(options, target), clock),
                    observer);
            StoredHistory history = new StoredHistory();
            history.useCatalog(catalog);
            String error =
                    new DryRun(controls, checkpoint, sink).follow(options, target, folder, checkpoint, log, history);
            return sink.result(stored == null ? null : stored.position().toString(), error);
        } catch (SQLException e) {
            throw TargetErrors.stop("Looking at " + address, e);
        }
    }

    /** Returns why the log cannot be followed to its end, or null. */
    private @Nullable String follow(
            ApplierOptions options,
            Target target,
            TempFolder folder,
            Checkpoint checkpoint,
            EventLog log,
            StoredHistory stored)
            throws SQLException {
        SchemaHistory history = stored.at(checkpoint.position(), options, target, sink.schema.filter());
        Planner.Start start = new Planner.Start(
                log.source().uuid(), target.facts().uuid(), checkpoint.sessions(), history, EventFilter.OPEN);
        AcceptedPosition position = new AcceptedPosition(checkpoint, null, log.source(), new AppliedCounts());
        TargetGtids gtids = new TargetGtids(target, options.preserveGtids(), log.source());
        try (EventLog.Cursor cursor = log.open(checkpoint.position());
                Planner planner = new Planner(options, sink.schema, folder, start, sink)) {
            LogReader reader = new LogReader(cursor, checkpoint.position(), position, gtids, planner, sink, this);
            history.readWith(new SchemaHistory.Reader(
                    reader::position, new InDoubtAnswer(options.inDoubt())::ask, sink.schema::tableFor));
            boolean more = true;
            while (more && !reader.hasLeft()) {
                more = reader.advance();
            }
            reader.requireWholeTransaction();
            return null;
        } catch (StopException e) {
            return e.getMessage();
        } catch (IOException e) {
            return "The log cannot be read further: " + e.getMessage() + ".";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "The dry run was interrupted.";
        }
    }

    @Override
    public TransactionGate.Admission admit(TransactionStart next, Event first) {
        if (controls.stopsBefore(next, done::build)) {
            return TransactionGate.Admission.LEAVE;
        }
        return controls.discards(next) ? TransactionGate.Admission.DISCARD : TransactionGate.Admission.APPLY;
    }

    @Override
    public void passed(@Nullable Gtid gtid, Bookmark end, boolean covered) {
        if (gtid != null) {
            done.add(gtid);
        }
        if (covered) {
            sink.countAlreadyApplied();
        }
    }
}
