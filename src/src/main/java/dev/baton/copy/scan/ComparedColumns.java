package dev.baton.copy.scan;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.SourceValue;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import java.util.List;

/** Which rows and columns of a target table must equal those that some source tables give it. */
public final class ComparedColumns {
    /**
     * A source table and its plan.
     *
     * @param stored the generated columns of the target that must have the source's values
     */
    public record Input(TableDefinition source, TablePlan plan, ColumnSet stored) {
        /** The target must compute the source's values for the columns that both store, unless {@code --allow-loss} covers them. */
        public static Input of(TableDefinition source, TablePlan plan, ColumnPatterns allowedLoss) {
            TableDefinition target = plan.target().definition();
            List<String> places = plan.placesOfSource();
            return new Input(source, plan, ColumnSet.matching(target.columns().size(), index -> {
                ColumnDefinition column = target.columns().get(index);
                int from = isStored(column) ? places.indexOf(column.name()) : -1;
                return from >= 0
                        && isStored(source.columns().get(from))
                        && !allowedLoss.covers(target.name(), column.name());
            }));
        }

        private static boolean isStored(ColumnDefinition column) {
            return column.filling() == ColumnDefinition.Filling.STORED;
        }

        boolean ignores(RowKind kind) {
            return plan.selection() != null && plan.selection().ignores(kind);
        }

        /** How many of these target columns start the source's key too, and order alike. */
        int sharedKeyLength(List<Integer> targetColumns) {
            List<ColumnDefinition> own = Chunker.keyOf(source);
            int length = 0;
            while (length < Math.min(own.size(), targetColumns.size())
                    && plan.orderedSourceOf(targetColumns.get(length), source)
                            == source.indexOf(own.get(length).name())) {
                length++;
            }
            return length;
        }
    }

    private final List<Input> inputs;
    private final TargetTable table;
    private final ColumnSet compared;
    private final ColumnSet key;
    private final List<ColumnDefinition> rangeKey;
    private final String ownRows;

    public ComparedColumns(List<Input> inputs) {
        this.inputs = inputs;
        table = inputs.get(0).plan.target();
        List<ColumnDefinition> columns = table.definition().columns();
        ColumnSet fed = ColumnSet.matching(
                columns.size(),
                column -> inputs.stream()
                        .allMatch(input -> input.plan.target().fed().contains(column)));
        UniqueKey lookup = table.definition().lookupKey(fed);
        List<Integer> keyColumns = lookup == null ? List.of() : lookup.columns();
        // A virtual column follows from the others, and from the session that reads it.
        compared = ColumnSet.matching(
                columns.size(),
                column -> keyColumns.contains(column)
                        || (fed.contains(column)
                                && !ignores(RowKind.UPDATE)
                                && (!columns.get(column).isGenerated()
                                        || inputs.stream().allMatch(input -> input.stored.contains(column)))));
        key = lookup == null ? compared : ColumnSet.of(keyColumns);
        SourceValue origin = inputs.get(0).plan.sourceValue();
        ownRows = origin == null
                ? "TRUE"
                : Sql.name(columns.get(origin.column()).name()) + "=" + Sql.text(origin.origin());
        List<Integer> ordered = keyColumns.stream()
                .filter(column -> origin == null || column != origin.column())
                .takeWhile(column -> Chunker.isOrdered(columns.get(column)))
                .toList();
        int shared = inputs.stream()
                .mapToInt(input -> input.sharedKeyLength(ordered))
                .min()
                .orElseThrow();
        rangeKey = ordered.stream().limit(shared).map(columns::get).toList();
    }

    public TargetTable table() {
        return table;
    }

    public boolean ignores(RowKind kind) {
        return inputs.stream().anyMatch(input -> input.ignores(kind));
    }

    /** Whether --ignore-events leaves anything that the two sides must agree on. */
    public boolean isComparable() {
        return !ignores(RowKind.INSERT) && !(compared.isEmpty() && ignores(RowKind.UPDATE));
    }

    public ColumnSet compared() {
        return compared;
    }

    /** Without a key, it is all compared columns. */
    public ColumnSet key() {
        return key;
    }

    /** The target's columns that start the key of each source table too, and order alike. */
    public List<ColumnDefinition> rangeKey() {
        return rangeKey;
    }

    /** As SQL: the rows of these sources' origin if a column tells it, and else all. */
    public String ownRows() {
        return ownRows;
    }
}
