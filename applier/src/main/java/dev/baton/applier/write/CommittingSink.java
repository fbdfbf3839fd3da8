package dev.baton.applier.write;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rules.InheritedRules;
import dev.baton.applier.plan.statements.ShardCopy;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.PreparedXaStore;
import dev.baton.applier.write.checkpoint.SkippedStore;
import dev.baton.applier.write.checkpoint.SourceSchemaStore;
import dev.baton.applier.write.rows.sql.FailedRow;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries steps out on the target. */
public final class CommittingSink implements Sink {
    private static final Logger LOG = LoggerFactory.getLogger(CommittingSink.class);

    private static final String BEFORE_EVENT = "baton_event";

    private final ChannelTarget target;
    private final ApplierOptions options;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final TemporaryTables temporaryTables;
    private final AppliedCounts counts;
    private final PreparedXaStore preparedXa;
    private final boolean maySkipRows;

    public CommittingSink(
            ChannelTarget target,
            Committer committer,
            NonAtomicWriter nonAtomicWriter,
            TemporaryTables temporaryTables,
            AppliedCounts counts) {
        this.target = target;
        this.committer = committer;
        this.nonAtomicWriter = nonAtomicWriter;
        this.temporaryTables = temporaryTables;
        this.counts = counts;
        options = target.options();
        preparedXa = new PreparedXaStore(options.channel());
        maySkipRows = IntStream.range(ErrorNumber.FIRST, ErrorNumber.LAST).anyMatch(options.skipErrors());
    }

    @Override
    public void accept(Step step) throws SQLException {
        if (step instanceof Step.Rows rows) {
            write(rows);
        } else if (step instanceof Step.Begin begin) {
            begin(begin);
        } else if (step instanceof Step.Commit commit) {
            commit(commit.end());
        } else if (step instanceof Step.Statement statement) {
            run(statement);
        } else if (step instanceof Step.Origin origin) {
            committer.setOrigin(origin.uuid());
        } else if (step instanceof Step.Savepoint savepoint && savepoint.rollsBack()) {
            committer.goDirect();
            committer.add(new Write.Own(savepoint.sql()));
        } else if (step instanceof Step.Savepoint savepoint) {
            committer.add(new Write.Savepoint(savepoint.name()));
        } else if (step instanceof Step.Rollback) {
            committer.rollBack();
        } else if (step instanceof Step.Abandon) {
            committer.abandon();
            nonAtomicWriter.afterTransaction();
        } else if (step instanceof Step.XaPart part) {
            committer.add(preparedXa.store(part.xid(), part.number(), part.bytes()));
        } else if (step instanceof Step.XaCommit) {
            committer.settle();
        } else if (step instanceof Step.XaEnd end) {
            committer.add(preparedXa.forget(end.xid()));
        } else if (step instanceof Step.Definitions definitions) {
            for (Write write : new SourceSchemaStore(options.channel()).store(definitions.rows())) {
                committer.add(write);
            }
        } else if (step instanceof Step.ShardCopyChange change) {
            committer.add(new Write.Own(ShardCopy.sql(options.channel(), change.name(), change.copy())));
        } else if (step instanceof Step.Inheritance inheritance) {
            for (String sql : InheritedRules.sql(options.channel(), inheritance.table(), inheritance.names())) {
                committer.add(new Write.Own(sql));
            }
            if (!inheritance.names().isEmpty()) {
                LOG.info(
                        "{} follows the rules on columns and rows of {}",
                        Printable.of(inheritance.table().toString()),
                        Printable.of(inheritance.names().toString()));
            }
        } else if (step instanceof Step.Rotate rotate) {
            committer.rotate(rotate.event(), rotate.file(), rotate.offset());
        } else if (step instanceof Step.SourceRestart) {
            committer.settle();
            temporaryTables.dropAll(target.writerConnections().main());
        } else if (step instanceof Step.RefusedTable refused) {
            throw refused.stop();
        } else if (step instanceof Step.RefusedRows refused) {
            throw refused.stop();
        } else if (!(step instanceof Step.Idle)) {
            throw new IllegalStateException("No stage has taken " + step.getClass());
        }
    }

    private void begin(Step.Begin begin) throws SQLException {
        committer.begin(begin.preservedGtid());
        counts.startTransaction();
        if (begin.treatment() == Step.Treatment.DISCARD) {
            LOG.warn(
                    "Channel {} discards transaction {}, as baton skip has asked",
                    options.channel(),
                    begin.start().name());
            SkippedStore.create(target.target());
            committer.add(SkippedStore.record(options.channel(), begin.start()));
        }
    }

    private void commit(TransactionEnd end) throws SQLException {
        if (!end.quiet() || committer.hasSteps()) {
            nonAtomicWriter.answer().forget();
        }
        committer.end(end);
        temporaryTables.afterTransaction();
        nonAtomicWriter.afterTransaction();
    }

    private void run(Step.Statement statement) throws SQLException {
        Write.Replay replay = Write.Replay.of(statement);
        if (statement.plan().kind() == StatementPlan.Kind.DDL) {
            nonAtomicWriter.runDdl(replay, statement.alone());
            return;
        }
        if (statement.usesTemporaryTables() || statement.query().load() != null) {
            committer.goDirect();
            temporaryTables.beforeUse(statement.query().threadId());
        }
        TableName nonTransactional = statement.nonTransactional();
        if (nonTransactional == null || nonAtomicWriter.beforeLastingWrite(nonTransactional, replay)) {
            committer.add(replay);
        }
    }

    private void write(Step.Rows rows) throws SQLException {
        List<RowRun> runs = rows.runs();
        if (!rows.table().source().database().equals(Target.SCHEMA)) {
            counts.note(rows.table().source(), RowRun.count(runs), rows.leftOut());
        }
        for (int i = 0; i < runs.size(); i++) {
            TableDefinition table = runs.get(i).table().definition();
            if (table.indexOf("FTS_DOC_ID") >= 0) {
                // InnoDB takes an id only if it is a little above the last committed one, so nothing may be batched.
                committer.goDirect();
            }
            if (table.transactional() || nonAtomicWriter.beforeLastingWrite(table.name(), null)) {
                write(rows.table(), runs.get(i));
            }
        }
    }

    private void write(MappedTable table, RowRun run) throws SQLException {
        try {
            if (committer.isDirect() && maySkipRows) {
                writeRowByRow(table, run);
            } else {
                if (needsSavepoint(run) && committer.isStepByStep()) {
                    committer.add(new Write.Savepoint(BEFORE_EVENT));
                }
                committer.add(new Write.Rows(run));
            }
        } catch (SQLException e) {
            throw stop(table, run, e);
        }
    }

    /** A batch fails later and elsewhere. Its transactions then come here again, one event at a time. */
    private StopException stop(MappedTable table, RowRun run, SQLException e) throws SQLException {
        StopException stop = TargetErrors.stop(action(run), e);
        return committer.isDirect() && FailedRow.isAboutARow(e.getErrorCode())
                ? stop.explaining(failedRow(table, run, e))
                : stop;
    }

    /** A failed BINLOG statement is undone whole, but the SQL writer may take several statements for an event. */
    private boolean needsSavepoint(RowRun run) {
        return !target.writesRowImages()
                && run.changes().size() > 1
                && run.table().definition().transactional();
    }

    private @Nullable String failedRow(MappedTable table, RowRun run, SQLException e) throws SQLException {
        TargetSession session = target.writerConnections().main().session();
        if (needsSavepoint(run)) {
            if (!committer.isStepByStep()) {
                return null;
            }
            session.execute("ROLLBACK TO " + BEFORE_EVENT);
        }
        return FailedRow.describe(session, run, e.getErrorCode(), requireNonNull(table.converter())::isMasked);
    }

    private void writeRowByRow(MappedTable table, RowRun run) throws SQLException {
        for (RowChange change : run.changes()) {
            try {
                committer.add(new Write.Rows(run.with(List.of(change))));
            } catch (SQLException e) {
                if (TargetErrors.isTransient(e) || !options.skipErrors().test(e.getErrorCode())) {
                    throw stop(table, run.with(List.of(change)), e);
                }
                LOG.warn("Skipped error {}: {} failed: {}", e.getErrorCode(), action(run), TargetErrors.reason(e));
                // A scan learns that a row is missing only at its end, when it has applied all the others.
                boolean missedByScan = e.getErrorCode() == ErrorNumber.ROW_NOT_FOUND
                        && run.table().definition().lookupKey(change.before().columns()) == null;
                if (options.semantics() == Semantics.NATIVE && !missedByScan) {
                    return; // MySQL gives up the rest of the event.
                }
            }
        }
    }

    private static String action(RowRun run) {
        String verb = switch (run.kind()) {
            case INSERT -> "Inserting a row into ";
            case UPDATE -> "Updating a row of ";
            case DELETE -> "Deleting a row from ";
        };
        return verb + run.table().name();
    }
}
