package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.merge.TableChange.Timing;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.plan.statements.ColumnSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Decides with which shard each clause of a new statement runs on the target. No I/O. */
final class ClauseTiming {
    private ClauseTiming() {}

    /**
     * @param columns the target's, as {@link ColumnSpec#allOf} gives them
     * @param pending the clauses that have yet to run there
     */
    static List<Timing> of(List<Clause> statement, Map<String, ColumnSpec> columns, List<Clause> pending) {
        List<Timing> timings = new ArrayList<>();
        for (Clause clause : statement) {
            Timing alone = alone(clause, columns);
            boolean deferred = pending.stream().anyMatch(earlier -> follows(clause, earlier));
            // The target's column is not the one that the clause starts from, so nothing can be said of its values.
            boolean unknown = deferred && clause.action() == Clause.Action.REDEFINE_COLUMN;
            timings.add(unknown ? Timing.LAST_OPAQUE : deferred ? later(alone) : alone);
        }
        for (boolean moved = true; moved; ) {
            moved = false;
            for (int i = 0; i < statement.size(); i++) {
                for (int j = 0; j < statement.size() && timings.get(i) == Timing.FIRST; j++) {
                    if (timings.get(j) != Timing.FIRST && needs(statement.get(i), statement.get(j))) {
                        timings.set(i, Timing.LAST);
                        moved = true;
                    }
                }
            }
        }
        return timings;
    }

    private static Timing later(Timing timing) {
        return timing == Timing.FIRST ? Timing.LAST : timing;
    }

    private static Timing alone(Clause clause, Map<String, ColumnSpec> columns) {
        return switch (clause.action()) {
            case RECODE -> Timing.LAST_OPAQUE;
            case SET_DEFAULT -> Timing.LAST_DEFAULT;
            case DROP_COLUMN, RESTRICT -> Timing.LAST;
            case ADD_COLUMN, RENAME_COLUMN, OTHER -> clause.restricts() ? Timing.LAST : Timing.FIRST;
            case REDEFINE_COLUMN -> redefining(clause, columns);
        };
    }

    private static Timing redefining(Clause clause, Map<String, ColumnSpec> columns) {
        ColumnSpec old = columns.get(clause.column());
        ColumnSpec spec = requireNonNull(clause.spec())
                .inTable(requireNonNull(columns.get("")).charset());
        if (old == null || spec.reinterprets(old)) {
            return Timing.LAST_OPAQUE;
        } else if (!spec.filling().equals(old.filling())) {
            return Timing.LAST_DEFAULT;
        }
        return spec.widens(old) && !clause.restricts() ? Timing.FIRST : Timing.LAST;
    }

    /** Whether a clause must not run before one of an earlier statement. */
    private static boolean follows(Clause clause, Clause earlier) {
        return !Collections.disjoint(clause.subjects(), earlier.words())
                || needs(clause, earlier)
                || (earlier.action() == Clause.Action.RECODE && clause.spec() != null);
    }

    /** Whether a clause uses a name or a place that the other has yet to make or to free. */
    private static boolean needs(Clause clause, Clause other) {
        boolean renames = !other.column().equals(other.newName());
        boolean makes = renames || other.action() == Clause.Action.ADD_COLUMN;
        return (makes && clause.words().contains(other.newName()))
                || (renames && clause.newName().equals(other.column()))
                || (clause.places() && other.places());
    }
}
