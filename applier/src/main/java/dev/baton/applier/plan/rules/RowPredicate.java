package dev.baton.applier.plan.rules;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.Condition.Comparison;
import dev.baton.applier.plan.rules.Condition.Junction;
import dev.baton.applier.plan.rules.Condition.Not;
import dev.baton.applier.plan.rules.Condition.Operator;
import dev.baton.applier.schema.types.ServerCharsets;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A condition, bound to the columns of one table map. Thread-safe. */
final class RowPredicate {
    /** SQL's three truth values, ordered so that AND is the least, OR the greatest, and NOT the negative. */
    private static final int TRUE = 1;

    private static final int UNKNOWN = 0;
    private static final int FALSE = -1;

    @FunctionalInterface
    private interface Node {
        int truth(Cells row);
    }

    private record Bound(int column, ValuePredicate test) {}

    private final TableMap table;
    private final ServerCharsets server;
    private final Set<Integer> named = new HashSet<>();
    private final List<Bound> bound = new ArrayList<>();
    private final Node root;
    private final ColumnSet columns;

    RowPredicate(TableMap table, Condition condition, ServerCharsets server) {
        this.table = table;
        this.server = server;
        table.requireNames("--keep-rows");
        root = bind(condition);
        columns = ColumnSet.of(named);
    }

    /** Those that an image must have. */
    ColumnSet columns() {
        return columns;
    }

    boolean keeps(Cells row) {
        return root.truth(row) == TRUE;
    }

    void prefetch(List<Row> images, Cells cells) {
        for (Bound each : bound) {
            each.test.prefetch(() -> valuesOf(each.column, images, cells));
        }
    }

    private static List<ByteBuffer> valuesOf(int column, List<Row> images, Cells cells) {
        List<ByteBuffer> values = new ArrayList<>();
        for (Row image : images) {
            if (cells.load(image).has(column) && !cells.isNull(column)) {
                int start = cells.contentStart(column);
                values.add(ByteBuffer.wrap(cells.bytes(), start, cells.end(column) - start));
            }
        }
        return values;
    }

    private Node bind(Condition condition) {
        if (condition instanceof Not not) {
            Node operand = bind(not.operand());
            return row -> -operand.truth(row);
        } else if (condition instanceof Junction junction) {
            Node[] operands = junction.operands().stream().map(this::bind).toArray(Node[]::new);
            int sign = junction.all() ? TRUE : FALSE;
            return row -> {
                int least = TRUE;
                for (int i = 0; i < operands.length && least != FALSE; i++) {
                    least = Math.min(least, sign * operands[i].truth(row));
                }
                return sign * least;
            };
        }
        return bindComparison((Comparison) condition);
    }

    private Node bindComparison(Comparison comparison) {
        int column = IntStream.range(0, table.columns().size())
                .filter(i -> comparison
                        .column()
                        .equalsIgnoreCase(table.columns().get(i).name()))
                .findFirst()
                .orElseThrow(() -> refusal(comparison, "does not exist"));
        named.add(column);
        if (comparison.operator() == Operator.IS_NULL) {
            return row -> row.isNull(column) ? TRUE : FALSE;
        }
        try {
            ValuePredicate test = ValuePredicates.of(table.columns().get(column), comparison, server);
            bound.add(new Bound(column, test));
            return row -> row.isNull(column)
                    ? UNKNOWN
                    : test.test(row.bytes(), row.contentStart(column), row.end(column)) ? TRUE : FALSE;
        } catch (IllegalArgumentException e) {
            throw refusal(comparison, String.valueOf(e.getMessage()));
        }
    }

    private StopException refusal(Comparison comparison, String clause) {
        return new StopException(
                "--keep-rows tests column " + comparison.column() + " of " + table.name() + ", which " + clause + ".",
                "Correct the condition, or narrow the rule's table pattern.");
    }
}
