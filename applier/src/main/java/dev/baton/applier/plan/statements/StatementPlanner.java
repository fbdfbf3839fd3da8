package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementPlan.Kind;
import dev.baton.applier.plan.statements.StatementPlan.Skip;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.applier.schema.sql.ParsedStatement.Trait;
import dev.baton.applier.schema.sql.Renames;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a logged statement into what the target should run, if anything. Not for transaction control statements. */
public final class StatementPlanner {
    /** Server shutdown, a read or write that failed on the network, an aborted connection, KILL. */
    private static final Set<Integer> INTERRUPTIONS = Set.of(1053, 1158, 1160, 1184, 1317);

    private static final int FIRST_WITH_EXPLICIT_TIMESTAMP_DEFAULTS = 50606;

    /** Where a statement comes from. */
    public enum Origin {
        LOG,
        /** The log, after a BEGIN. There the rows of a CREATE TABLE ... SELECT follow its statement. */
        TRANSACTION,
        /** The first copy or a shard's swap, for which the {@link DdlAdapter} has done its work already. */
        ADAPTED
    }

    private final Filter rules;
    private final boolean safe;
    private final TargetObjects target;
    private final StatementFilter filter;
    private final DatabasePlanner databases;
    private final NarrowingGuard rowAndColumnRules;

    private final DdlAdapter adapter;

    /** For a source of which nothing is known. */
    public StatementPlanner(TableFilter filter, Semantics semantics, TargetObjects target) {
        this(filter, semantics, target, SourceTables.UNKNOWN);
    }

    public StatementPlanner(TableFilter tables, Semantics semantics, TargetObjects target, SourceTables source) {
        this.target = target;
        rules = tables.rules();
        safe = semantics == Semantics.SAFE;
        filter = new StatementFilter(tables, safe);
        databases = new DatabasePlanner(rules, filter, target, safe);
        rowAndColumnRules = new NarrowingGuard(tables, target, source);
        adapter = new DdlAdapter(tables, target, source);
    }

    /**
     * @param originalVersion of the server that first ran the statement
     * @param temporaryTables those open for the statement's source thread, as named on the target
     * @param loadFile for LOAD DATA, the file name to give to LOCAL INFILE
     * @throws StopException if the statement can be neither run nor left out
     */
    public StatementPlan plan(
            QueryEvent query, int originalVersion, Set<TableName> temporaryTables, @Nullable String loadFile) {
        return plan(query, originalVersion, temporaryTables, loadFile, Origin.LOG);
    }

    public StatementPlan plan(
            QueryEvent query,
            int originalVersion,
            Set<TableName> temporaryTables,
            @Nullable String loadFile,
            Origin origin) {

        StatementDraft draft = draft(query, originalVersion, loadFile, origin);
        Skip skip = applyFilters(draft, temporaryTables);
        if (skip != null) {
            return skip;
        }
        if (INTERRUPTIONS.contains(query.errorNumber())) {
            throw new StopException(
                    query.errorNumber(),
                    "A statement was interrupted on the source, so how much of it took effect there is unknown.",
                    "Make " + (draft.changed.isEmpty() ? "what it changes" : draft.changed)
                            + " on the target equal to the source, then go on with --in-doubt=applied.");
        }
        classify(draft, temporaryTables);
        Skip narrowed = rowAndColumnRules.check(draft, origin == Origin.TRANSACTION);
        if (narrowed == null && safe && origin != Origin.ADAPTED) {
            narrowed = adapter.adapt(draft);
        }
        if (narrowed != null) {
            return narrowed;
        }
        edit(draft);
        return draft.toRun();
    }

    private StatementDraft draft(QueryEvent query, int originalVersion, @Nullable String loadFile, Origin origin) {
        SessionStatus status = new SessionStatus(query, target.version());
        Dialect dialect =
                (safe ? status.forServerWrittenTable() : status).text(target).dialect();
        byte[] sql = withFileClause(query, dialect, loadFile);
        if (safe) {
            sql = origin == Origin.ADAPTED ? sql : ServerWrittenText.withHeadInClientCharset(sql, dialect);
            sql = OlderSyntax.rewrite(sql, dialect, originalVersion);
        }
        return new StatementDraft(
                new EditedText(sql, dialect), status, originalVersion, rules.rewrite(query.database()));
    }

    private static byte[] withFileClause(QueryEvent query, Dialect dialect, @Nullable String file) {
        QueryEvent.Load load = query.load();
        byte[] sql = query.sql();
        if (load == null) {
            return sql;
        }
        String duplicates = switch (load.duplicates()) {
            case 1 -> " IGNORE";
            case 2 -> " REPLACE";
            default -> "";
        };
        String name = dialect.string(Objects.requireNonNull(file, "LOAD DATA needs a file"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(sql, 0, load.clauseStart());
        out.writeBytes(dialect.encode(" LOCAL INFILE " + name + duplicates + " INTO"));
        out.write(sql, load.clauseEnd(), sql.length - load.clauseEnd());
        return out.toByteArray();
    }

    private @Nullable Skip applyFilters(StatementDraft draft, Set<TableName> temporaryTables) {
        List<Name> names = draft.statement.names();
        return switch (draft.statement.form()) {
            case RENAME ->
                filter.tables(draft, names, name -> safe && temporaryTables.isEmpty() && adapter.isMissingView(name));
            case DML, CREATE_TABLE, ALTER_TABLE, ALTER_AND_RENAME, DROP, MAINTENANCE, VIEW ->
                filter.tables(draft, names);
            case CALL -> call(draft);
            case CREATE_TRIGGER -> {
                TableName table = filter.onTarget(draft, names.get(1));
                TableName trigger = new TableName(table.database(), names.get(0).object());
                draft.objects.add(new ObjectName(ObjectName.Type.TRIGGER, trigger));
                yield filter.tables(draft, names.subList(1, 2));
            }
            case DROP_TRIGGER -> dropTrigger(draft, names.get(0));
            case PROCEDURE -> members(draft, ObjectName.Type.PROCEDURE);
            case FUNCTION -> members(draft, ObjectName.Type.FUNCTION);
            case EVENT -> members(draft, ObjectName.Type.EVENT);
            case LIBRARY -> filter.member(draft, names.get(0));
            case CREATE_DATABASE, ALTER_DATABASE, DROP_DATABASE -> databases.plan(draft);
            case ACCOUNT, FLUSH_PRIVILEGES -> filter.account(draft);
            case OTHER -> filter.asMysql(draft, List.of());
        };
    }

    /** The log does not say which tables a function writes, so its database has to speak for them. */
    private @Nullable Skip call(StatementDraft draft) {
        List<Name> names = draft.statement.names();
        Skip skip = names.isEmpty() ? filter.asMysql(draft, List.of()) : filter.member(draft, names.get(0));
        return skip != null && safe ? new Skip("a function call is left out: " + skip.reason(), true) : skip;
    }

    private @Nullable Skip dropTrigger(StatementDraft draft, Name name) {
        TableName own = spelt(draft, name);
        List<String> databases = new ArrayList<>(List.of(own.database()));
        databases.addAll(rules.routing().routedDatabasesOf(draft.onSource(name).database()));
        for (String database : databases) {
            TableName trigger = new TableName(database, own.table());
            TableName table = target.tableOfTrigger(trigger);
            if (table != null) {
                draft.changed.add(table);
                draft.objects.add(new ObjectName(ObjectName.Type.TRIGGER, trigger));
                return database.equals(own.database()) ? filter.table(draft, name, table) : filter.member(draft, name);
            }
        }
        return new Skip("the target has no trigger " + own, false);
    }

    private @Nullable Skip members(StatementDraft draft, ObjectName.Type type) {
        List<Name> names = draft.statement.names();
        Skip skip = filter.member(draft, names.get(0));
        for (Name name : names) {
            if ((filter.member(draft, name) == null) != (skip == null)) {
                throw new StopException(
                        "An event moves between a database that is replicated and one that is not.",
                        StatementAdvice.BY_HAND);
            }
            draft.objects.add(new ObjectName(type, spelt(draft, name)));
        }
        return skip;
    }

    /** Only databases and tables are stored in lower case. */
    private TableName spelt(StatementDraft draft, Name name) {
        return new TableName(filter.unrouted(draft, name).database(), name.object());
    }

    private static void classify(StatementDraft draft, Set<TableName> temporaryTables) {
        Form form = draft.statement.form();
        boolean onTemporary = draft.statement.is(Trait.TEMPORARY);
        switch (form) {
            case DML, CALL -> draft.kind = Kind.DML;
            case CREATE_TABLE -> {
                if (onTemporary) {
                    draft.temporaryCreated.addAll(draft.changed);
                }
            }
            case ALTER_TABLE -> onTemporary = temporaryTables.containsAll(draft.changed);
            case ALTER_AND_RENAME, RENAME -> {
                Renames renames = new Renames(draft.changed);
                draft.hiddenEffect = form == Form.RENAME && renames.onlySwaps();
                renames.destinations().forEach((from, to) -> {
                    if (temporaryTables.contains(from)) {
                        draft.temporaryDropped.add(from);
                        draft.temporaryCreated.add(to);
                    }
                });
                onTemporary = temporaryTables.containsAll(renames.firstNames());
            }
            case DROP -> {
                // The source always says TEMPORARY where it means it.
                if (onTemporary) {
                    draft.temporaryDropped.addAll(draft.changed);
                }
            }
            default -> onTemporary = false;
        }
        if (onTemporary) {
            draft.kind = Kind.TEMPORARY;
        }
    }

    private void edit(StatementDraft draft) {
        EditedText text = draft.text;
        ParsedStatement statement = draft.statement;
        if (safe && rules.hasRewrites()) {
            DatabaseRewriter.rewrite(text, statement.names(), rules);
        }
        if (!rules.routing().routes().isEmpty()) {
            new RouteEdits(draft, rules, filter, target).edit();
        }
        if (safe && draft.sourceVersion < FIRST_WITH_EXPLICIT_TIMESTAMP_DEFAULTS) {
            draft.settings.putIfAbsent(StatementPlan.TIMESTAMP_DEFAULTS, "0");
        }
        switch (statement.form()) {
            case DML -> keepDefaultDatabase(draft);
            case CREATE_TABLE, ALTER_TABLE, ALTER_AND_RENAME -> {
                if (statement.form() == Form.CREATE_TABLE) {
                    ReplicaEdits.cutStartTransaction(text);
                }
                IgnoredClauses.cut(draft);
                SourceColumnEdits.edit(draft, rules, target);
            }
            case EVENT -> ReplicaEdits.disableEvent(text, statement.names(), draft.status.account());
            case ACCOUNT -> ReplicaEdits.replaceCurrentUser(text, draft.status.account(), Integer.MAX_VALUE);
            default -> {}
        }
    }

    /** The target's session cannot give up its default database, and may lack the source's or know it by another name. */
    private void keepDefaultDatabase(StatementDraft draft) {
        String source = draft.sourceDatabase;
        boolean surelyThere =
                draft.database.equals(source) && draft.changed.get(0).database().equals(source);
        if (source.isEmpty()) {
            ReplicaEdits.replaceDatabaseFunction(draft.text, "CAST(NULL AS CHAR)");
        } else if (!surelyThere) {
            ReplicaEdits.replaceDatabaseFunction(draft.text, Sql.text(safe ? source : draft.database));
        }
    }
}
