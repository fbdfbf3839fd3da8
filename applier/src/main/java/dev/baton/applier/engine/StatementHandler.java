package dev.baton.applier.engine;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Merger;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.statements.ReachGuard;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.StatementPlanner;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns statements, and the events that prepare them, into steps. */
final class StatementHandler {
    private static final Logger LOG = LoggerFactory.getLogger(StatementHandler.class);
    private static final String LOAD_FILE = "load-";

    private final ApplyContext context;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final Merger merger;
    private final StatementPlanner planner;
    private final ReachGuard reach;
    private final List<Event> preparation = new ArrayList<>();

    StatementHandler(ApplyContext context, Committer committer, NonAtomicWriter nonAtomicWriter, Merger merger) {
        this.merger = merger;
        this.context = context;
        this.committer = committer;
        this.nonAtomicWriter = nonAtomicWriter;
        reach = new ReachGuard(
                context.plans().filter(),
                context.options().filters(),
                context.channelTarget().target().pool());
        planner = new StatementPlanner(
                context.plans().filter(),
                context.options().semantics(),
                context.channelTarget().objects());
    }

    /** Takes an INTVAR, RAND or USER_VAR event, which is for the next statement. */
    void prepare(Event event) {
        preparation.add(event);
    }

    void forgetPreparation() {
        preparation.clear();
    }

    /** Takes an event that starts, extends or discards the file of a LOAD DATA. */
    void loadBlock(Event event) throws IOException {
        ByteReader body = event.body();
        Path file = context.spool().file(LOAD_FILE + body.unsigned(4));
        if (event.type() != EventType.APPEND_BLOCK) {
            Files.deleteIfExists(file);
        }
        if (event.type() != EventType.DELETE_FILE) {
            Files.write(OwnerOnly.file(file), body.bytes(body.remaining()), StandardOpenOption.APPEND);
        }
    }

    boolean passesFilters(QueryEvent query, int version) throws IOException {
        return planOrPass(query, version, loadFile(query)) instanceof StatementPlan.Run;
    }

    /** @param wholeTransaction whether no BEGIN came before it */
    void statement(QueryEvent query, int version, boolean wholeTransaction) throws SQLException, IOException {
        Path loadFile = loadFile(query);
        StatementPlan plan = planOrPass(query, version, loadFile);
        if (plan instanceof StatementPlan.Run run) {
            List<String> sets = preparation.stream()
                    .map(event ->
                            StatementContext.sql(event, context.channelTarget().objects()))
                    .toList();
            boolean temporary = !run.temporaryCreated().isEmpty()
                    || !context.temporaryTables().of(query.threadId()).isEmpty();
            boolean ran =
                    !needsLostTable(query, run) && run(new Write.Replay(query, run, sets, temporary), wholeTransaction);
            context.temporaryTables().update(query.threadId(), run, ran);
        } else if (plan instanceof StatementPlan.Skip skip && skip.noteworthy()) {
            LOG.info("Left out the statement at {}: {}", query.event().location(), skip.reason());
        }
        preparation.clear();
        if (loadFile != null) {
            Files.deleteIfExists(loadFile);
        }
    }

    private @Nullable Path loadFile(QueryEvent query) throws IOException {
        return query.load() == null
                ? null
                : context.spool().file(LOAD_FILE + query.load().fileId());
    }

    /** A statement that baton refuses is one that the operator can make by hand. */
    private StatementPlan planOrPass(QueryEvent query, int version, @Nullable Path loadFile) {
        try {
            return plan(query, version, loadFile);
        } catch (StopException refusal) {
            if (refusal.getCause() != null || nonAtomicWriter.answer() != ApplierOptions.InDoubt.APPLIED) {
                throw refusal;
            }
            return new StatementPlan.Skip("--in-doubt=applied says that the target has its change", true);
        }
    }

    private StatementPlan plan(QueryEvent query, int version, @Nullable Path loadFile) {
        Set<TableName> temporary = context.temporaryTables().of(query.threadId());
        StatementPlan plan = planner.plan(query, version, temporary, loadFile == null ? null : loadFile.toString());
        if (plan instanceof StatementPlan.Run run && context.options().semantics() == Semantics.SAFE) {
            reach.check(run, query.database(), query.sql(), temporary);
        }
        return plan;
    }

    /** Stops, or returns true if the operator has said to pass over what needs temporary tables that are gone. */
    private boolean needsLostTable(QueryEvent query, StatementPlan.Run plan) {
        TableName lost = context.temporaryTables().lostBy(query.threadId());
        if (lost == null || !query.event().hasFlag(Event.FLAG_THREAD_SPECIFIC)) {
            return false;
        }
        if (plan.kind() == StatementPlan.Kind.TEMPORARY
                && plan.temporaryCreated().isEmpty()
                && plan.temporaryDropped().contains(lost)) {
            return true;
        }
        return switch (nonAtomicWriter.answer()) {
            case APPLIED -> true;
            case RETRY -> false;
            case STOP ->
                throw new StopException(
                        "This statement may need the temporary table " + lost + ", which the target lost when baton's"
                                + " connection ended.",
                        "Make its changes by hand and go on with --in-doubt=applied, or run it regardless with"
                                + " --in-doubt=retry. A source with binlog_format=ROW logs no temporary tables.");
        };
    }

    /** Returns false if an error was skipped. */
    private boolean run(Write.Replay statement, boolean wholeTransaction) throws SQLException {
        StatementPlan.Run plan = statement.plan();
        try {
            // As on a native replica, it also holds for later statements that were logged without it.
            String timestampDefaults = plan.settings().get(StatementPlan.TIMESTAMP_DEFAULTS);
            if (timestampDefaults != null) {
                committer.useTimestampDefaults(timestampDefaults);
            }
            if (plan.kind() == StatementPlan.Kind.DDL) {
                context.plans().clear();
                reach.forget();
                merger.runDdl(statement, wholeTransaction);
            } else if (plan.kind() == StatementPlan.Kind.TEMPORARY) {
                if (mayRun(statement)) {
                    committer.add(statement);
                }
            } else if (merger.admits(
                            statement,
                            context.temporaryTables().of(statement.query().threadId()))
                    && mayRun(statement)) {
                committer.add(statement);
                merger.afterDml(statement);
            }
            return true;
        } catch (SQLException e) {
            String action = plan.changed().isEmpty()
                    ? "A statement"
                    : "A statement that changes " + plan.changed().get(0);
            if (TargetErrors.isTransient(e) || !context.options().skipErrors().test(e.getErrorCode())) {
                throw TargetErrors.stop(action, e);
            }
            LOG.warn("Skipped error {}: {} failed: {}", e.getErrorCode(), action, TargetErrors.reason(e));
            return false;
        }
    }

    private boolean mayRun(Write.Replay statement) throws SQLException {
        QueryEvent query = statement.query();
        if (statement.usesTemporaryTables() || query.load() != null) {
            committer.goDirect();
            context.temporaryTables().beforeUse(query.threadId());
        }
        TableName lasting = statement.plan().kind() == StatementPlan.Kind.DML
                ? context.plans()
                        .lastingTableOf(
                                statement.plan(), context.temporaryTables().of(query.threadId()))
                : null;
        return lasting == null || nonAtomicWriter.beforeLastingWrite(lasting, statement);
    }
}
