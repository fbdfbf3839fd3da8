package dev.baton.channel.checks;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.masks.TableMasks;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.write.checkpoint.MaskKeyRecord;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the rules on columns that the source's tables, or the target's in their place, cannot honour. */
final class MaskChecks {
    private static final String CHECKS = """
            SELECT CONSTRAINT_NAME FROM information_schema.TABLE_CONSTRAINTS
              JOIN information_schema.CHECK_CONSTRAINTS USING (CONSTRAINT_SCHEMA, CONSTRAINT_NAME)
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND CONSTRAINT_TYPE = 'CHECK' AND ENFORCED = 'YES' AND INSTR(CHECK_CLAUSE, ?)""";

    private final Set<Finding> findings = new LinkedHashSet<>();
    private final Target target;
    private final ScannedServer source;
    private final TablePlanning planning;
    private final RowAndColumnRules rowAndColumnRules;

    private MaskChecks(ScannedServer source, Target target, ApplierOptions options) {
        this.source = source;
        this.target = target;
        planning = new TablePlanning(options, target, new ServerCharsets(target.pool()));
        rowAndColumnRules = planning.filter().rowAndColumnRules();
    }

    /** @param tables those that are about to be replicated for the first time under these rules */
    static List<Finding> of(ChannelSetup setup, Target target, List<TableName> tables) throws SQLException {
        ApplierOptions options = setup.options();
        MaskKeyRecord.require(target, options.channel(), options.columnRules());
        if (options.columnRules().isEmpty() || tables.isEmpty()) {
            return List.of();
        }
        try (ScannedServer source = new ScannedServer(setup.source())) {
            MaskChecks checks = new MaskChecks(source, target, options);
            for (TableName table : tables) {
                try {
                    checks.check(table);
                } catch (StopException e) {
                    checks.findings.add(Finding.of(
                            e.getCause() == null ? Finding.Level.FATAL : Finding.Level.PROBLEM,
                            Finding.Topic.TABLE,
                            e));
                }
            }
            return List.copyOf(checks.findings);
        }
    }

    private void check(TableName name) throws SQLException {
        TableDefinition table = rowAndColumnRules.hasColumnRules(name) ? source.definition(name) : null;
        if (table == null) {
            return;
        }
        TableMap map = RowMetadata.FULL.logged(table);
        ColumnSelection hidden = new ColumnSelection(map, rowAndColumnRules, null);
        TableMasks.requireNoRevealingDefault(name, table, hidden);
        TableDefinition own = planning.findTarget(name);
        if (own != null && own.hasChecks()) {
            warnOfChecks(name, own);
        }
        TableDefinition stored = own == null ? table : own;
        int[] sources = stored.columns().stream()
                .mapToInt(column -> table.indexOf(column.name()))
                .toArray();
        TableMasks.plan(map, stored, sources, rowAndColumnRules, planning.charsets());
        for (ForeignKey key : table.foreignKeys()) {
            TableDefinition child = source.definition(key.child());
            TableDefinition parent = source.definition(key.parent());
            if (child != null && parent != null && isReplicated(key)) {
                TableMasks.requireForeignKey(key, key.child(), key.parent(), rowAndColumnRules);
                TableMasks.requireSameHashes(key, child, parent, rowAndColumnRules);
            }
        }
    }

    /** Only the rows can show whether masked values pass. */
    private void warnOfChecks(TableName name, TableDefinition own) throws SQLException {
        for (ColumnDefinition column : own.columns()) {
            if (rowAndColumnRules.ruleFor(name, column.name()) instanceof ColumnRule.Masked) {
                for (String check : Queries.strings(
                        target.pool(), CHECKS, own.name().database(), own.name().table(), Sql.name(column.name()))) {
                    findings.add(Finding.warning(
                            Finding.Topic.TABLE,
                            "The constraint " + check + " of the target's " + own.name() + " tests column "
                                    + column.name() + ", whose masked values may fail it.",
                            "Drop it on the target."));
                }
            }
        }
    }

    /** Whether the target has the foreign key, or will get it. */
    private boolean isReplicated(ForeignKey key) throws SQLException {
        TableFilter filter = planning.filter();
        TableDefinition child = planning.findTarget(key.child());
        return filter.decide(key.child()).applies()
                && filter.decide(key.parent()).applies()
                && (child == null
                        || child.foreignKeys().stream()
                                .anyMatch(own -> own.parent().equals(filter.destinationOf(key.parent()))
                                        && own.childColumns().equals(key.childColumns())));
    }
}
