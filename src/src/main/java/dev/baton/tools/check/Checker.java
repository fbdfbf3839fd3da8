package dev.baton.tools.check;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.Condition;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.rules.RowSelection;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.channel.checks.ChannelSetup;
import dev.baton.channel.checks.Finding;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.channel.checks.Preflight;
import dev.baton.channel.checks.RuleChecks;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.source.CopyCheck;
import dev.baton.copy.target.CopyNeeds;
import dev.baton.copy.target.Refusals;
import dev.baton.filters.Routing;
import dev.baton.filters.TableName;
import dev.baton.io.source.Start;
import dev.baton.tools.types.Declaration;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks one channel: the servers, then each table that passes the filters. */
public final class Checker {
    /** @param scans whether to read the rows of the columns that have hazards */
    public record Request(PlannedTypes sourceTypes, PlannedTypes targetTypes, boolean scans) {}

    private static final Finding UNREADABLE = new Finding(
            Level.PROBLEM,
            Topic.PRIVILEGE,
            "Its definition cannot be read on the source.",
            "Grant the source's account SELECT on the whole table.");

    private final ChannelSetup setup;
    private final Request request;
    private final Preflight preflight;
    private final ScannedServer source;
    private final ServerCharsets charsets;

    private final TablePlanning planning;
    private final boolean ignoreCase;

    private final Map<TableName, TableDefinition> toCreate = new HashMap<>();
    private final Refusals refusals = new Refusals();
    private final List<String> omissions = new ArrayList<>();
    private final boolean copiesMissing;

    private Checker(
            ChannelSetup setup,
            Request request,
            Preflight preflight,
            LiveSource source,
            ChannelTarget target,
            ProgressLog progress)
            throws SQLException {
        this.setup = setup;
        this.request = request;
        this.preflight = preflight;
        this.source = source.server();
        charsets = target.charsets();
        planning = target.newPlanning();
        ignoreCase = target.target().facts().ignoresCase();
        copiesMissing = preflight.willCopy()
                || (!preflight.isNew() && CopyNeeds.of(target).readsSource());
        if (copiesMissing) {
            CopyCheck.collect(source, target, preflight.isNew(), refusals, omissions::add, progress);
        }
    }

    /** @param ofRules what {@link RuleChecks} has found */
    public static CheckReport check(ChannelSetup setup, Request request, List<Finding> ofRules) throws SQLException {
        Preflight preflight = new Preflight(setup, false);
        preflight.findings().addAll(ofRules);
        if (!preflight.reachedBoth()) {
            return CheckReport.of(setup, preflight.findings(), List.of(), 0);
        }
        try (ProgressLog progress = new ProgressLog("The check");
                LiveSource source = new LiveSource(setup.source());
                ChannelTarget target =
                        CopyNeeds.connect(setup.target(), setup.options(), preflight.writesRowImages())) {
            return new Checker(setup, request, preflight, source, target, progress).checkTables(progress);
        }
    }

    private CheckReport checkTables(ProgressLog progress) throws SQLException {
        TableFilter filter = planning.filter();
        List<TableName> all = source.tables().stream()
                .filter(table ->
                        !Preflight.isServersOwn(table) && !table.database().equals(Target.SCHEMA))
                .toList();
        List<TableName> replicated =
                all.stream().filter(table -> filter.decide(table).applies()).toList();
        Set<TableName> fed = replicated.stream().map(filter::destinationOf).collect(Collectors.toSet());
        List<CheckReport.Table> tables = new ArrayList<>();
        for (TableName name : progress.over("comparing tables", replicated)) {
            TableDefinition definition = source.definition(name);
            tables.add(definition == null ? without(name, UNREADABLE) : check(definition, fed));
        }
        List<Finding> findings = new ArrayList<>(preflight.findings());
        findings.addAll(refusalsOf(null));
        omissions.forEach(omission -> findings.add(Finding.warning(
                Topic.TABLE,
                "The copy leaves out " + omission + ".",
                "If the target needs it, change the rules or the grants, or create it there by hand.")));
        if (tables.isEmpty()) {
            findings.add(new Finding(
                    all.isEmpty() && preflight.seesAllTables() ? Level.WARNING : Level.PROBLEM,
                    Topic.TABLE,
                    "No table was checked: the filters pass none of the " + all.size()
                            + " that the source's account sees.",
                    "Check the filters, and grant that account SELECT on the tables."));
        }
        return CheckReport.of(setup, findings, tables, all.size() - replicated.size());
    }

    private CheckReport.Table check(TableDefinition actual, Set<TableName> fed) throws SQLException {
        TableName name = planning.filter().destinationOf(actual.name());
        TableDefinition there = planning.catalog().find(name);
        if (there == null && !copiesMissing) {
            return without(actual.name(), missing(name));
        }

        TableDefinition from = request.sourceTypes().applyTo(actual);
        TableDefinition to = request.targetTypes()
                .applyTo(there == null ? toCreate.computeIfAbsent(name, unused -> asCreated(actual, name)) : there);
        RowMetadata metadata = RowMetadata.of(
                source,
                setup.options().semantics() == Semantics.SAFE
                        || planning.filter().rowAndColumnRules().narrows(actual.name()));
        TableCheck table = new TableCheck(setup.options(), planning, metadata, from, to);
        table.pairColumns(source.version(), there == null);
        List<ColumnCheck> columns = new ArrayList<>();
        for (int column = 0; column < from.columns().size(); column++) {
            int place = table.placeOf(column);
            columns.add(new ColumnCheck(
                    setup.options(),
                    metadata,
                    charsets,
                    new ColumnCheck.Columns(
                            actual.columns().get(column), from.columns().get(column), to, place),
                    place >= 0
                            && planning.allowedLoss()
                                    .covers(name, to.columns().get(place).name())));
        }
        List<Finding> findings = new ArrayList<>(table.findings);
        ColumnSelection selection;
        try {
            selection = new ColumnSelection(
                    RowMetadata.FULL.logged(from), planning.filter().rowAndColumnRules(), to);
        } catch (StopException e) {
            return without(actual.name(), Finding.of(Level.PROBLEM, Topic.TABLE, e));
        }
        if (request.scans()) {
            findings.addAll(scan(actual, to, columns, selection));
        }
        columns.forEach(column -> findings.addAll(column.findings()));
        findings.addAll(new StructureCheck(from, to, table::placeOf, table.fed())
                .findings(preflight.writesRowImages(), there == null ? null : fed));
        findings.addAll(refusalsOf(actual.name()));
        return new CheckReport.Table(
                actual.name(),
                name,
                there == null,
                columns.stream().map(ColumnCheck::report).toList(),
                masksOf(from, to, selection),
                findings);
    }

    private static Map<String, String> masksOf(TableDefinition from, TableDefinition to, ColumnSelection selection) {
        Map<String, String> masks = new LinkedHashMap<>();
        for (int column = 0; column < from.columns().size(); column++) {
            String name = from.columns().get(column).name();
            int place = to.indexOf(name);
            if (place >= 0 && selection.isRecomputed(to.columns().get(place))) {
                masks.put(name, "recomputed");
            } else if (selection.ruleOf(column) instanceof ColumnRule.Masked mask) {
                masks.put(name, "masked with " + mask);
            }
        }
        return masks;
    }

    /** Of several shards, the first gives the shared table its columns. */
    private TableDefinition asCreated(TableDefinition table, TableName name) {
        Routing routing = planning.filter().rules().routing();
        List<ColumnDefinition> columns = new ArrayList<>(table.columns());
        String origin = routing.sourceColumnOf(table.name());
        if (origin != null && routing.addsSourceColumn(table.name())) {
            columns.add(Declaration.column(origin, "VARCHAR(" + Routing.LONGEST_ORIGIN + ") NOT NULL"));
        }
        return table.withColumns(name, columns);
    }

    private List<Finding> refusalsOf(@Nullable TableName table) {
        return refusals.all().stream()
                .filter(refusal -> Objects.equals(refusal.table(), table))
                .map(refusal -> Finding.of(Level.PROBLEM, Topic.TABLE, refusal.stop()))
                .toList();
    }

    private List<Finding> scan(
            TableDefinition table, TableDefinition to, List<ColumnCheck> columns, ColumnSelection rules)
            throws SQLException {
        List<Condition> conditions =
                setup.options().rowRules().of(table.name(), ignoreCase).conditions();
        try {
            RowSelection selection = conditions.isEmpty()
                    ? null
                    : new RowSelection(
                            RowMetadata.FULL.logged(table), new RowRules.OfTable(conditions, Set.of()), to, charsets);
            new RowScan(table, columns, selection, rules).run(source);
            return List.of();
        } catch (StopException e) {
            return List.of(Finding.of(Level.PROBLEM, Topic.VALUE, e));
        } catch (SQLException e) {
            if (TargetErrors.isConnectionLoss(e)) {
                throw e;
            }
            return List.of(new Finding(
                    Level.PROBLEM,
                    Topic.PRIVILEGE,
                    e.getErrorCode(),
                    "Its rows cannot be scanned: " + TargetErrors.reason(e) + ".",
                    "Grant the source's account SELECT on the table."));
        }
    }

    private Finding missing(TableName table) {
        boolean logMayCreateIt = setup.start() instanceof Start.Earliest;
        return new Finding(
                logMayCreateIt ? Level.WARNING : Level.PROBLEM,
                Topic.TABLE,
                ErrorNumber.NO_SUCH_TABLE,
                "The target has no table " + table + " that its account can see."
                        + (logMayCreateIt ? " That is fine if the source's log still holds its CREATE TABLE." : ""),
                "Create it there, filter it out, or start a new channel with --start=copy.");
    }

    private CheckReport.Table without(TableName table, Finding why) {
        return new CheckReport.Table(
                table, planning.filter().destinationOf(table), false, List.of(), Map.of(), List.of(why));
    }
}
