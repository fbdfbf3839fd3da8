package dev.baton.applier.plan;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.SourceSessions.TemporaryTable;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.statements.LeftOutGuard;
import dev.baton.applier.plan.statements.ShardCopy;
import dev.baton.applier.plan.statements.ShardSwaps;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.StatementPlanner;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.support.TempFolder;
import dev.baton.filters.Route;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns statements, and the events that prepare them, into steps. */
final class QueryPlanner {
    private static final String LOAD_FILE = "load-";

    private final TargetSchema target;
    private final TempFolder folder;
    private final Consumer<StatementPlan.Run> beforeDdl;
    private final Sink sink;
    private final SchemaHistory source;
    private final boolean merges;
    private final StatementPlanner planner;
    private final @Nullable LeftOutGuard leftOut;
    private final List<Event> preparation = new ArrayList<>();
    private Set<TemporaryTable> temporaryTables;
    private @Nullable ShardSwaps swaps;
    private int version;

    QueryPlanner(
            ApplierOptions options,
            TargetSchema target,
            SchemaHistory source,
            TempFolder folder,
            Set<TemporaryTable> temporaryTables,
            Consumer<StatementPlan.Run> beforeDdl,
            Sink sink) {
        this.target = target;
        this.folder = folder;
        this.temporaryTables = temporaryTables;
        this.beforeDdl = beforeDdl;
        this.sink = sink;
        this.source = source;
        merges = target.filter().rules().routing().routes().stream().anyMatch(Route::merges);
        planner = new StatementPlanner(target.filter(), options.semantics(), target.objects(), source);
        leftOut = options.semantics() == Semantics.SAFE
                ? new LeftOutGuard(target.filter(), target.objects(), source.catalog()::objectsOf)
                : null;
    }

    void startTransaction(int originalVersion) {
        version = originalVersion;
        preparation.clear();
    }

    /** Takes an INTVAR, RAND or USER_VAR event, which is for the next statement. */
    void prepare(Event event) {
        preparation.add(event);
    }

    /** Takes an event that starts, extends or discards the file of a LOAD DATA. */
    void loadBlock(Event event) throws IOException {
        ByteReader body = event.body();
        Path file = folder.file(LOAD_FILE + body.unsigned(4));
        if (event.type() != EventType.APPEND_BLOCK) {
            Files.deleteIfExists(file);
        }
        if (event.type() != EventType.DELETE_FILE) {
            Files.write(OwnerOnly.file(file), body.bytes(body.remaining()), StandardOpenOption.APPEND);
        }
    }

    /** For a statement of an XA transaction, which runs only when that commits. */
    boolean passesFilters(QueryEvent query) throws SQLException, IOException {
        Step step = stepFor(query, StatementPlanner.Origin.TRANSACTION);
        if (step instanceof Step.RefusedStatement) {
            sink.accept(step);
        }
        return step instanceof Step.Statement;
    }

    /**
     * @param query null if the {@link EventFilter} has held it back
     * @param alone whether no BEGIN came before it
     */
    void plan(@Nullable QueryEvent query, boolean alone) throws SQLException, IOException {
        if (query != null) {
            if (alone && merges) {
                planWithSwaps(query);
            } else {
                emit(stepFor(query, alone ? StatementPlanner.Origin.LOG : StatementPlanner.Origin.TRANSACTION));
            }
            Path loadFile = loadFile(query);
            if (loadFile != null) {
                Files.deleteIfExists(loadFile);
            }
        }
        preparation.clear();
    }

    private void planWithSwaps(QueryEvent query) throws SQLException, IOException {
        if (swaps == null) {
            swaps = new ShardSwaps(target.filter(), target.objects(), source, target.readShardCopies());
        }
        QueryEvent alter = swaps.follow(query, version);
        Map<TableName, @Nullable ShardCopy> changes = swaps.takeChanges();
        if (alter == null) {
            emit(stepFor(query, StatementPlanner.Origin.LOG));
        } else if (alter.sql().length > 0) {
            emit(stepFor(alter, StatementPlanner.Origin.ADAPTED));
        }
        for (Map.Entry<TableName, @Nullable ShardCopy> change : changes.entrySet()) {
            sink.accept(new Step.ShardCopyChange(change.getKey(), change.getValue()));
        }
    }

    private void emit(Step step) throws SQLException, IOException {
        if (step instanceof Step.Statement statement) {
            if (statement.plan().kind() == StatementPlan.Kind.DDL) {
                beforeDdl.accept(statement.plan());
            }
            follow(statement.query().threadId(), statement.plan());
        }
        sink.accept(step);
    }

    private Step stepFor(QueryEvent query, StatementPlanner.Origin origin) throws SQLException, IOException {
        boolean alone = origin != StatementPlanner.Origin.TRANSACTION;
        Path loadFile = loadFile(query);
        Set<TableName> temporary = temporaryTables.stream()
                .filter(table -> table.thread() == query.threadId())
                .map(TemporaryTable::name)
                .collect(Collectors.toSet());
        StatementPlan.Run run;
        TableName nonTransactional;
        try {
            StatementPlan plan =
                    planner.plan(query, version, temporary, loadFile == null ? null : loadFile.toString(), origin);
            if (plan instanceof StatementPlan.Skip skip) {
                if (leftOut != null) {
                    leftOut.check(query);
                }
                return new Step.LeftOutStatement(query, skip, alone);
            }
            run = (StatementPlan.Run) plan;
            if (leftOut != null && run.kind() == StatementPlan.Kind.DDL) {
                leftOut.forget();
            }
            nonTransactional = target.check(query, run, temporary);
        } catch (StopException stop) {
            // A stop with a cause is the target's failure to answer, which says nothing about the statement.
            if (stop.getCause() != null) {
                throw stop;
            }
            return new Step.RefusedStatement(query, stop, alone);
        }
        List<String> context = preparation.stream()
                .map(event -> StatementContext.sql(event, target.objects()))
                .toList();
        return new Step.Statement(query, run, context, temporary, alone, nonTransactional);
    }

    private @Nullable Path loadFile(QueryEvent query) throws IOException {
        return query.load() == null
                ? null
                : folder.file(LOAD_FILE + query.load().fileId());
    }

    private void follow(long thread, StatementPlan.Run plan) {
        if (!plan.temporaryDropped().isEmpty() || !plan.temporaryCreated().isEmpty()) {
            Set<TemporaryTable> open = new HashSet<>(temporaryTables);
            plan.temporaryDropped().forEach(name -> open.remove(new TemporaryTable(thread, name)));
            plan.temporaryCreated().forEach(name -> open.add(new TemporaryTable(thread, name)));
            temporaryTables = Set.copyOf(open);
        }
    }

    /** Those that are open on the source. */
    Set<TemporaryTable> temporaryTables() {
        return temporaryTables;
    }

    void dropTemporaryTables() {
        temporaryTables = Set.of();
    }
}
