package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.statements.DdlAdapter;
import dev.baton.applier.plan.statements.EditedText;
import dev.baton.applier.plan.statements.SourceTables;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.StatementPlanner;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceSchemaReader;
import dev.baton.applier.schema.source.TableState;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.copy.scan.DroppedDefaults;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a copy would create, leave out and refuse. It only reads, so {@code check} reports the verdict that {@code run}
 * acts on.
 */
public final class CopyPlan {
    /**
     * A base table of the source.
     *
     * @param hasRows false if its engine only shows those of other tables
     */
    public record Table(TableDefinition definition, boolean hasRows, boolean large) {}

    private static final Pattern FULLTEXT = Pattern.compile(",\\s*\n  (FULLTEXT KEY [^\n]*?)(?=,?\n)");
    private static final SchemaObject ANY_TABLESPACE = new SchemaObject(
            SchemaObject.Type.TABLESPACE, new TableName("", ""), new byte[0], "CREATE TABLESPACE t".getBytes(UTF_8));

    /** Those to create, as the target gets them. */
    final List<SchemaObject> objects = new ArrayList<>();

    /** The tables that the target has already. Their definitions, which may name ignored columns, stay off the record. */
    final List<SchemaObject> kept = new ArrayList<>();

    final List<TableCopy> copies = new ArrayList<>();
    final List<String> omissions = new ArrayList<>();
    private final Map<TableName, TableName> destinations = new HashMap<>();
    private final ChannelTarget target;
    private final CopyScope scope;
    private final LiveSource source;
    private final ProgressLog progress;

    public CopyPlan(ChannelTarget target, CopyScope scope, LiveSource source, ProgressLog progress) {
        this.target = target;
        this.scope = scope;
        this.source = source;
        this.progress = progress;
    }

    public void add(List<SchemaObject> found, Map<TableName, Table> tables, Refusals refusals) throws SQLException {
        TablePlanning planning = target.newPlanning();
        List<TableDefinition> definitions =
                tables.values().stream().map(Table::definition).toList();
        refusals.collect(null, () -> new RowOwnership(target).refuseForeignRows(tables.keySet()));
        refusals.collect(null, () -> new Shards(target, planning).copiedShards().requireAlike(definitions));
        DdlAdapter ddl = new DdlAdapter(planning.filter(), target.objects(), new LiveTables());
        CreateTableAdapter adapter = new CreateTableAdapter(scope, ddl, source, this::omit);
        StatementPlanner planner = new StatementPlanner(planning.filter(), Semantics.SAFE, target.objects());
        ServerWideObjects serverWide = new ServerWideObjects(target.target(), this::omit);
        serverWide.read(source, scope.isFirst() && planOf(planner, ANY_TABLESPACE) instanceof StatementPlan.Run);
        ExistingObjects existing = new ExistingObjects(target.objects(), scope);
        Set<TableName> present = target.objects()
                .existing(tables.keySet().stream().map(scope::target).toList());
        try (TargetSyntax syntax = new TargetSyntax(target.target())) {
            for (SchemaObject object :
                    progress.over("checking what the target can hold", adaptPrograms(found, ddl, refusals))) {
                boolean isTable = object.type() == SchemaObject.Type.TABLE;
                refusals.collect(isTable ? object.name() : null, () -> {
                    boolean exists = isTable ? present.contains(scope.target(object.name())) : existing.has(object);
                    SchemaObject fitted = isTable
                            ? addTable(object, requireNonNull(tables.get(object.name())), exists, adapter)
                            : otherOrNull(object);
                    if (fitted != null) {
                        fitted = isTable ? fitted.with(serverWide.requiredBy(object.name(), fitted.sql())) : fitted;
                        objects.add(fitted);
                        if (!exists && planOf(planner, fitted) instanceof StatementPlan.Run plan) {
                            syntax.require(fitted, plan);
                        }
                        if (isTable) {
                            dropDefaults(
                                    requireNonNull(tables.get(object.name())),
                                    planning.filter().rowAndColumnRules());
                        }
                    }
                });
            }
        }
        objects.addAll(0, serverWide.toCreate());
    }

    private void dropDefaults(Table table, RowAndColumnRules rules) {
        TableName name = table.definition().name();
        String clauses = DroppedDefaults.of(source, table.definition()).stream()
                .filter(column -> !rules.ruleFor(name, column).isLeftOut())
                .map(column -> "ALTER " + Sql.name(column) + " DROP DEFAULT")
                .collect(Collectors.joining(", "));
        if (!clauses.isEmpty()) {
            objects.add(
                    new SchemaObject(SchemaObject.Type.DROPPED_DEFAULTS, name, new byte[0], clauses.getBytes(UTF_8)));
        }
    }

    private StatementPlan planOf(StatementPlanner planner, SchemaObject object) {
        return planner.plan(
                object.asLogged(Instant.EPOCH), source.version(), Set.of(), null, StatementPlanner.Origin.ADAPTED);
    }

    /** Before they go on record, where their text would reach the target. A view may stand on one that is left out. */
    private List<SchemaObject> adaptPrograms(List<SchemaObject> found, DdlAdapter ddl, Refusals refusals)
            throws SQLException {
        Set<TableName> leftOutViews = new HashSet<>();
        Predicate<TableName> lacks = name -> (leftOutViews.contains(name) || !scope.wants(name))
                && target.objects().lacks(scope.target(name));
        List<SchemaObject> views = found.stream()
                .filter(object -> object.type() == SchemaObject.Type.VIEW)
                .toList();
        for (int known = -1; known < leftOutViews.size(); ) {
            known = leftOutViews.size();
            views.stream()
                    .filter(view -> !leftOutViews.contains(view.name()) && adapted(view, ddl, lacks) == null)
                    .forEach(view -> leftOutViews.add(view.name()));
        }
        List<SchemaObject> all = new ArrayList<>();
        for (SchemaObject object : found) {
            if (object.type() == SchemaObject.Type.TRIGGER) {
                refusals.collect(
                        null,
                        () -> Optional.ofNullable(adapted(object, ddl, lacks)).ifPresent(all::add));
            } else if (object.type() != SchemaObject.Type.VIEW || !leftOutViews.contains(object.name())) {
                all.add(object);
            }
        }
        return all;
    }

    private @Nullable SchemaObject adapted(SchemaObject object, DdlAdapter ddl, Predicate<TableName> lacks) {
        EditedText text = ddl.adapt(object.asLogged(Instant.EPOCH), source.version(), lacks, this::omit);
        return text == null ? null : new SchemaObject(object.type(), object.name(), object.status(), text.edited());
    }

    public List<String> omissions() {
        return omissions;
    }

    public void omit(String what) {
        omissions.add(what);
    }

    /** Returns what to create, or null. */
    private @Nullable SchemaObject addTable(
            SchemaObject object, Table table, boolean exists, CreateTableAdapter adapter) {
        TableName destination = scope.target(object.name());
        TableName other = destinations.put(destination, object.name());
        if (other != null && !scope.isShard(object.name()) && !scope.isShard(other)) {
            throw new StopException(
                    "The target ignores the case of table names, so it cannot hold both " + other + " and "
                            + object.name() + ".",
                    "Rename one on the source, or use a target with lower_case_table_names=0.");
        }
        CreateTableAdapter.Fitted fitted = exists
                ? null
                : withoutFulltext(adapter.fit(object, table.definition(), table.large()), table.definition());
        copies.add(TableCopy.of(
                object.name(),
                table.hasRows() ? TableCopy.State.COPYING : TableCopy.State.FOLLOWED,
                fitted == null ? "" : fitted.indexes()));
        if (fitted == null) {
            kept.add(object);
            return null;
        }
        return object.with(ImplicitIndexes.leaveOut(
                fitted.object().sql(), destination.table().equals(object.name().table())));
    }

    /** A FULLTEXT index takes given document ids only in order and without wide gaps, unless it is added after them. */
    private static CreateTableAdapter.Fitted withoutFulltext(
            CreateTableAdapter.Fitted table, TableDefinition definition) {
        Matcher indexes = FULLTEXT.matcher(new String(table.object().sql(), ISO_8859_1));
        List<String> clauses = indexes.results()
                .map(index -> "ADD " + new String(index.group(1).getBytes(ISO_8859_1), UTF_8))
                .toList();
        return definition.indexOf("FTS_DOC_ID") < 0 || clauses.isEmpty()
                ? table
                : new CreateTableAdapter.Fitted(
                        table.object().with(indexes.replaceAll("").getBytes(ISO_8859_1)),
                        String.join(TableCopy.NEXT_ALTER, clauses));
    }

    private @Nullable SchemaObject otherOrNull(SchemaObject object) {
        if (object.type() != SchemaObject.Type.TRIGGER || target.writesRowImages()) {
            return object;
        } else if (source.logsOnlyRows()) {
            omissions.add(object + ": the SQL writer would fire it again. The log carries its effects");
            return null;
        } else {
            throw new StopException(
                    "The source logs statements, which need " + object + " on the target, and the SQL writer cannot"
                            + " write to a table that has one.",
                    "Grant baton's account REPLICATION_APPLIER on the target, or set binlog_format=ROW on the source.");
        }
    }

    /** The definitions of the tables that have rules on columns, read when the first is needed. */
    private final class LiveTables implements SourceTables {
        private @Nullable SourceSchema schema;

        @Override
        public @Nullable TableState table(TableName name) {
            if (schema == null) {
                try (Connection connection = source.connect()) {
                    schema = new SourceSchemaReader(connection).read(scope.rowAndColumnRules()::hasColumnRules);
                } catch (SQLException e) {
                    throw LiveSource.failure("Reading the definition of " + name, e);
                }
            }
            return schema.table(name);
        }

        @Override
        public boolean logsCascades(int version) {
            return source.logsCascades();
        }
    }
}
