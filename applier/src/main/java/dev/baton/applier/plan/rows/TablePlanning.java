package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.masks.TableMasks;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnPairs;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.rules.RowSelection;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.filters.Filter;
import dev.baton.filters.Routing;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges and plans tables under a channel's options. It only reads the target. For one thread. */
public final class TablePlanning implements MappedTable.Planning {
    private final TableFilter filter;
    private final Catalog catalog;
    private final ColumnMappingPlanner planner;
    private final ServerCharsets charsets;

    private final String channel;

    public TablePlanning(ApplierOptions options, Target target, ServerCharsets charsets) {
        this.charsets = charsets;
        channel = options.channel();
        boolean ignoreCase = target.facts().ignoresCase();
        filter = filterOf(options, ignoreCase);
        filter.rowAndColumnRules().readInherited(target, channel);
        catalog = new Catalog(target.pool(), charsets::collation, ignoreCase);

        planner = new ColumnMappingPlanner(options, charsets, filter.rowAndColumnRules(), ignoreCase);
    }

    /** The filter alone needs no target. */
    public static TableFilter filterOf(ApplierOptions options, boolean ignoreCase) {
        return new TableFilter(
                new Filter(options.filters(), ignoreCase),
                options.semantics(),
                options.replicateAccounts(),
                new RowAndColumnRules(options.rowRules(), options.columnRules(), ignoreCase));
    }

    public TableFilter filter() {
        return filter;
    }

    public ServerCharsets charsets() {
        return charsets;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** The target's columns that {@code --allow-loss} covers. */
    public ColumnPatterns allowedLoss() {
        return planner.allowedLoss();
    }

    /** The table that takes this source table's rows, or null if the target lacks it. */
    public @Nullable TableDefinition findTarget(TableName source) throws SQLException {
        return catalog.find(filter.destinationOf(source));
    }

    @Override
    public TablePlan plan(TableMap source, int sourceVersion, TableName target) throws SQLException {
        return plan(source, sourceVersion, catalog.require(target), null);
    }

    /** For each of the target's columns the source's that a plan would feed it from, or -1. It checks no types. */
    public int[] pair(TableMap source, int sourceVersion, TableDefinition target, Consumer<StopException> onLeftOver) {
        SourceValue origin = sourceValueOf(source.name(), target);
        return planner.pairing().pair(source, sourceVersion, target, origin, null, onLeftOver);
    }

    /** Null unless a column of the target's table takes the origin of this table's rows. */
    public @Nullable SourceValue sourceValueOf(TableName source, TableDefinition target) {
        Routing routing = filter.rules().routing();
        String name = routing.sourceColumnOf(source);
        int column = name == null ? -1 : target.indexOf(name);
        if (column < 0 && routing.needsSourceColumn(source)) {
            throw new StopException(
                    target.name() + " has no column " + name + " to take the origin of the rows of " + source + ".",
                    "Add it on the target as a VARCHAR, and to the unique keys if the shards' values overlap. Or name the tables that have it, with --source-column=DATABASE.TABLE.COLUMN.");
        }
        return column < 0
                ? null
                : new SourceValue(
                        column, Routing.originOf(channel, filter.rules().fold(source), target.name()));
    }

    /** The target's table without the column, if any, that takes the origin of this table's rows. */
    public TableDefinition withoutSourceColumn(TableName source, TableDefinition target) {
        SourceValue origin = sourceValueOf(source, target);
        if (origin == null) {
            return target;
        }
        List<ColumnDefinition> columns = new ArrayList<>(target.columns());
        columns.remove(origin.column());
        return target.withColumns(target.name(), columns);
    }

    /** @param alignment null if the columns pair by position or by their logged names */
    public TablePlan plan(
            TableMap source, int sourceVersion, TableDefinition definition, @Nullable Alignment alignment) {
        TablePlan plan =
                planner.plan(source, sourceVersion, definition, sourceValueOf(source.name(), definition), alignment);
        if (filter.rowAndColumnRules().hasColumnRules(source.name())) {
            definition.foreignKeys().forEach(key -> requireMasksKeep(key, source.name(), definition.name()));
        }
        RowRules.OfTable rules = filter.rowAndColumnRules().rowsOf(source.name());
        return rules.isEmpty() ? plan : plan.selecting(new RowSelection(source, rules, definition, charsets));
    }

    /** @param source feeds {@code target}, which is on one side of the key */
    private void requireMasksKeep(ForeignKey key, TableName source, TableName target) {
        TableName child = key.child().equals(target) ? source : sourceOf(key.child(), source);
        TableName parent = key.parent().equals(target) ? source : sourceOf(key.parent(), source);
        ColumnPairs pairs = planner.pairing().pairs();
        // The rules go by the source's names, which a key over renamed columns does not tell.
        if (child != null && parent != null && !pairs.coversAnyOf(child) && !pairs.coversAnyOf(parent)) {
            TableMasks.requireForeignKey(key, child, parent, filter.rowAndColumnRules());
        }
    }

    /** The source's table that feeds one of the target's, if it has that name, or that name in the neighbour's database. */
    private @Nullable TableName sourceOf(TableName target, TableName neighbour) {
        return Stream.of(new TableName(neighbour.database(), target.table()), target)
                .filter(table -> filter.destinationOf(table).equals(target)
                        && filter.decide(table).applies())
                .findFirst()
                .orElse(null);
    }
}
