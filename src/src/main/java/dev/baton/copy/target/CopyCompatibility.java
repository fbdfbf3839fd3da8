package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.engine.TablePlans;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.CopiedShards;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Sees to it, before a round copies any row, that the source's tables can go into the target's. */
public final class CopyCompatibility {
    private final CopyRecord copy;
    private final SourceTables source;
    private final TablePlans plans;
    private final CopiedShards arrivals;

    public CopyCompatibility(CopyRecord copy, SourceTables source) {
        this.copy = copy;
        this.source = source;
        plans = new TablePlans(copy.channelTarget());
        arrivals = plans.shards().arrivals();
    }

    /** Places the shards among them. Returns whether a change that waited for one of the channel's shards may now be due. */
    public boolean place(Collection<TableDefinition> tables) throws SQLException {
        for (TableDefinition table : tables) {
            if (!requireNonNull(copy.tables().get(table.name())).isBegun()) {
                arrivals.place(table);
            }
        }
        return arrivals.anyChangeIsPending();
    }

    /** Stops if one of them does not fit. */
    public void check(Collection<TableDefinition> tables) throws SQLException {
        TablePlanning planning = copy.newPlanning();
        for (TableDefinition table : tables) {
            TableName target = copy.scope().target(table.name());
            boolean aligned = arrivals.isAligned(table);
            TableDefinition own = planning.withoutSourceColumn(
                    table.name(), planning.catalog().require(target));
            TableMap map = source.mapOf(table, aligned ? table : own);
            plans.plan(map, source.version(), target);
            if (map.columns().get(0).name() == null
                    && copy.channelTarget().options().semantics() == Semantics.SAFE) {
                requireSameMembers(table, own);
            }
        }
    }

    /** A source that logs no names logs no members either, so their numbers must mean the same on both sides. */
    private void requireSameMembers(TableDefinition table, TableDefinition target) {
        for (ColumnDefinition column : table.columns()) {
            int place = target.indexOf(column.name());
            List<String> members = place < 0
                    ? List.of()
                    : TableScan.membersAsShownBy(
                            source.version(), target.columns().get(place));
            if (!members.isEmpty()
                    && !column.members().isEmpty()
                    && Collections.indexOfSubList(members, column.exactMembers()) != 0) {
                throw new StopException(
                        "Column " + column.name() + " of " + target.name()
                                + " does not start with the members that it has on the source, which logs only their numbers.",
                        "Give it the source's members in their order, or run SET PERSIST binlog_row_metadata = FULL on the source.");
            }
        }
    }
}
