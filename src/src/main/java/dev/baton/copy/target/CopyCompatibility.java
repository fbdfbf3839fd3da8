package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.engine.LiveTargetSchema;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.CopiedShards;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.plan.TargetSchema;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Checks, before a round copies any row, that the source's tables can go into the target's. */
public final class CopyCompatibility {
    private final CopyRecord copy;
    private final LiveSource source;
    private final TargetSchema plans;
    private final CopiedShards shards;

    public CopyCompatibility(CopyRecord copy, LiveSource source) {
        this.copy = copy;
        this.source = source;
        ChannelTarget target = copy.channelTarget();
        TablePlanning planning = copy.newPlanning();
        Shards merge = new Shards(target, planning);
        plans = new LiveTargetSchema(
                target.options(), target.target(), planning, merge, target.writesRowImages(), Clock.SYSTEM);
        shards = merge.arrivals();
    }

    /** Places the shards among them. Returns whether a change that waited for one of the channel's shards may now be due. */
    public boolean place(Collection<TableDefinition> tables) throws SQLException {
        for (TableDefinition table : tables) {
            if (!requireNonNull(copy.tables().get(table.name())).isBegun()) {
                shards.place(table);
            }
        }
        return shards.anyChangeIsPending();
    }

    /** Stops if one of them does not fit. */
    public void check(Collection<TableDefinition> tables) throws SQLException {
        TablePlanning planning = copy.newPlanning();
        Refusals refusals = new Refusals();
        for (TableDefinition table : tables) {
            refusals.collect(table.name(), () -> {
                TableName target = copy.scope().target(table.name());
                TableDefinition own = planning.withoutSourceColumn(
                        table.name(), planning.catalog().require(target));
                TableMap map =
                        new TableScan(table).tableMapAsLogged(source.server(), shards.isAligned(table) ? table : own);
                plans.plan(map, source.version(), target);
                requireSameMembers(
                        source.server(), copy.channelTarget().options().semantics(), table, own);
            });
        }
        refusals.throwIfAny();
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
