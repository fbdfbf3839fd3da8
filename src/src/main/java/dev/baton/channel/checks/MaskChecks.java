package dev.baton.channel.checks;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.masks.TableMasks;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.Narrowings;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.write.checkpoint.MaskKeyRecord;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the rules on columns that the source's tables, or the target's in their place, cannot honour. */
final class MaskChecks {
    private final ScannedServer source;
    private final TablePlanning planning;
    private final Narrowings narrowings;

    private MaskChecks(ScannedServer source, TablePlanning planning) {
        this.source = source;
        this.planning = planning;
        narrowings = planning.filter().narrowings();
    }

    /** @param tables those that are about to be replicated for the first time under these rules */
    static List<Finding> of(ChannelSetup setup, Target target, List<TableName> tables) throws SQLException {
        ApplierOptions options = setup.options();
        MaskKeyRecord.require(target, options.channel(), options.columnRules());
        if (options.columnRules().isEmpty() || tables.isEmpty()) {
            return List.of();
        }
        Set<Finding> findings = new LinkedHashSet<>();
        try (ScannedServer source = new ScannedServer(setup.source())) {
            MaskChecks checks =
                    new MaskChecks(source, new TablePlanning(options, target, new ServerCharsets(target.pool())));
            for (TableName table : tables) {
                try {
                    checks.check(table);
                } catch (StopException e) {
                    findings.add(Finding.of(
                            e.getCause() == null ? Finding.Level.FATAL : Finding.Level.PROBLEM,
                            Finding.Topic.TABLE,
                            e));
                }
            }
        }
        return List.copyOf(findings);
    }

    private void check(TableName name) throws SQLException {
        TableDefinition table = narrowings.hasColumnRules(name) ? source.definition(name) : null;
        if (table == null) {
            return;
        }
        TableMap map = new TableScan(table).tableMap();
        ColumnSelection hidden = new ColumnSelection(map, narrowings, null);
        TableMasks.requireNoRevealingDefault(name, table, hidden);
        TableDefinition stored = Objects.requireNonNullElse(onTarget(name), table);
        int[] sources = stored.columns().stream()
                .mapToInt(column -> table.indexOf(column.name()))
                .toArray();
        TableMasks.plan(map, stored, sources, narrowings, planning.charsets());
        for (ForeignKey key : table.foreignKeys()) {
            TableDefinition child = source.definition(key.child());
            TableDefinition parent = source.definition(key.parent());
            if (child != null && parent != null && isReplicated(key)) {
                TableMasks.requireForeignKey(key, key.child(), key.parent(), narrowings);
                TableMasks.requireSameHashes(key, child, parent, narrowings);
            }
        }
    }

    /** Whether the target has the foreign key, or will get it. */
    private boolean isReplicated(ForeignKey key) throws SQLException {
        TableFilter filter = planning.filter();
        TableDefinition child = onTarget(key.child());
        return filter.decide(key.child()).applies()
                && filter.decide(key.parent()).applies()
                && (child == null
                        || child.foreignKeys().stream()
                                .anyMatch(own -> own.parent().equals(filter.destinationOf(key.parent()))
                                        && own.childColumns().equals(key.childColumns())));
    }

    private @Nullable TableDefinition onTarget(TableName table) throws SQLException {
        return planning.catalog().find(planning.filter().destinationOf(table));
    }
}
