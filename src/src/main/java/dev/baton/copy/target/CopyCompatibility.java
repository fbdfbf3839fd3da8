package dev.baton.copy.target;

import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.rows.sql.Triggers;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Collection;

/** Plans how the source's tables go into the target's, and stops where they cannot. For one thread. */
public final class CopyCompatibility {
    final TablePlanning planning;
    final Shards shards;
    private final ChannelTarget target;
    private final ScannedServer source;

    public CopyCompatibility(ChannelTarget target, ScannedServer source) {
        this.target = target;
        this.source = source;
        planning = target.newPlanning();
        shards = new Shards(target, planning);
    }

    /** For tables without copied rows. Returns whether a change that waited for one of these shards may now be due. */
    public boolean placeShards(Collection<TableDefinition> tables) throws SQLException {
        for (TableDefinition table : tables) {
            shards.copiedShards().place(table);
        }
        return shards.copiedShards().anyChangeIsPending();
    }

    /** Stops with all that do not fit, before a round copies any row. */
    public void check(Iterable<TableDefinition> tables) throws SQLException {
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
        return shards.plan(RowMetadata.FULL.logged(table), source.version(), name);
    }
}
