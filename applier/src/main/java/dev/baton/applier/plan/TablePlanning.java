package dev.baton.applier.plan;

import dev.baton.applier.ApplierOptions;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.select.RowRules;
import dev.baton.applier.select.RowSelection;
import dev.baton.applier.statement.TableFilter;
import dev.baton.applier.target.ServerCharsets;
import dev.baton.applier.target.Target;
import dev.baton.applier.types.ColumnRules;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.sql.SQLException;

/** Judges and plans tables under a channel's options. It only reads the target. For one thread. */
public final class TablePlanning implements MappedTable.Planning {
    private final TableFilter filter;
    private final Catalog catalog;
    private final TablePlanner planner;
    private final ServerCharsets charsets;
    private final RowRules rowRules;
    private final boolean ignoreCase;

    public TablePlanning(ApplierOptions options, Target target, ServerCharsets charsets) {
        this.charsets = charsets;
        rowRules = options.rowRules();
        ignoreCase = target.facts().ignoresCase();
        filter = filterOf(options, ignoreCase);
        catalog = new Catalog(target.pool(), charsets::collation, ignoreCase);
        planner = new TablePlanner(
                options.semantics(),
                new ColumnRules(options.semantics(), options.conversions(), charsets),
                new ColumnPatterns(options.ignoredColumns(), ignoreCase),
                new ColumnPatterns(options.allowedLoss(), ignoreCase));
    }

    /** The filter alone needs no target. */
    public static TableFilter filterOf(ApplierOptions options, boolean ignoreCase) {
        return new TableFilter(
                new Filter(options.filters(), ignoreCase), options.semantics(), options.replicateAccounts());
    }

    public TableFilter filter() {
        return filter;
    }

    public Catalog catalog() {
        return catalog;
    }

    @Override
    public TablePlan plan(TableMap source, int sourceVersion, TableName target) throws SQLException {
        TableDefinition definition = catalog.require(target);
        TablePlan plan = planner.plan(source, sourceVersion, definition);
        RowRules.OfTable rules = rowRules.of(source.name(), ignoreCase);
        return rules.isEmpty() ? plan : plan.selecting(new RowSelection(source, rules, definition, charsets));
    }
}
