package dev.baton.copy.target;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.rows.sql.Triggers;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Plans how the source's tables go into the target's, and stops where they cannot. For one thread. */
public final class CopyCompatibility {
    final TablePlanning planning;
    final Shards shards;
    private final ChannelTarget target;
    private final ScannedServer source;

    public CopyCompatibility(ChannelTarget target, ScannedServer source) {
        this.target = target;
        this.source = source;
        planning = new TablePlanning(target.options(), target.target(), target.charsets());
        shards = new Shards(target, planning);
    }

    /** For tables without copied rows. Returns whether a change that waited for one of these shards may now be due. */
    public boolean placeShards(Collection<TableDefinition> tables) throws SQLException {
        for (TableDefinition table : tables) {
            shards.arrivals().place(table);
        }
        return shards.arrivals().anyChangeIsPending();
    }

    /** Stops with all that do not fit, before a round copies any row. */
    public void check(Collection<TableDefinition> tables) throws SQLException {
        Grants grants = new Grants(target.target());
        Refusals refusals = new Refusals();
        for (TableDefinition table : tables) {
            refusals.collect(table.name(), () -> {
                TableName name = plan(table).target().name();
                if (!target.writesRowImages()) {
                    Triggers.requireVisible(name, grants);
                }
            });
        }
        refusals.throwIfAny();
    }

    TablePlan plan(TableDefinition table) throws SQLException {
        TableName name = planning.filter().destinationOf(table.name());
        TableDefinition own =
                planning.withoutSourceColumn(table.name(), planning.catalog().require(name));
        TableMap map =
                new TableScan(table).tableMapAsLogged(source, shards.arrivals().isAligned(table) ? table : own);
        TablePlan plan = shards.plan(map, source.version(), name);
        requireSameMembers(source, target.options().semantics(), table, own);
        return plan;
    }

    /** A source that logs no names logs no members either, so their numbers must mean the same on both sides. */
    public static void requireSameMembers(
            ScannedServer source, Semantics semantics, TableDefinition table, TableDefinition target) {
        if (source.logsNames() || semantics != Semantics.SAFE) {
            return;
        }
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
