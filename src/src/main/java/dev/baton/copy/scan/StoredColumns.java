package dev.baton.copy.scan;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import java.util.List;

/** The generated columns that both servers store. The target computes them anew, and must come to the source's values. */
public final class StoredColumns {
    private StoredColumns() {}

    /** As columns of the target, without those that {@code --allow-loss} covers. */
    public static ColumnSet of(TablePlan plan, TableDefinition source, ColumnPatterns allowedLoss) {
        TableDefinition target = plan.target().definition();
        List<String> places = plan.placesOfSource();
        return ColumnSet.matching(target.columns().size(), index -> {
            ColumnDefinition column = target.columns().get(index);
            int from = isStored(column) ? places.indexOf(column.name()) : -1;
            return from >= 0
                    && isStored(source.columns().get(from))
                    && !allowedLoss.covers(target.name(), column.name());
        });
    }

    private static boolean isStored(ColumnDefinition column) {
        return column.filling() == ColumnDefinition.Filling.STORED;
    }
}
