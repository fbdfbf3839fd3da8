package dev.baton.applier.plan.rules;

import dev.baton.filters.Names;
import java.util.List;
import java.util.stream.Stream;

/** A condition on a row's columns, as it was typed. */
public sealed interface Condition {
    /** The columns that it tests, in lower case. */
    default Stream<String> columns() {
        if (this instanceof Comparison comparison) {
            return Stream.of(Names.lower(comparison.column()));
        }
        return this instanceof Not not
                ? not.operand().columns()
                : ((Junction) this).operands().stream().flatMap(Condition::columns);
    }

    /** How a column stands to its literals. */
    enum Operator {
        IN("IN"),
        LESS("<"),
        GREATER(">"),
        LIKE("LIKE"),
        IS_NULL("IS NULL");

        private final String sql;

        Operator(String sql) {
            this.sql = sql;
        }

        String sql() {
            return sql;
        }
    }

    /** @param quoted whether it is a string, not a number */
    record Literal(String text, boolean quoted) {}

    record Comparison(String column, Operator operator, List<Literal> literals) implements Condition {}

    record Not(Condition operand) implements Condition {}

    /** @param all true for AND, and false for OR */
    record Junction(boolean all, List<Condition> operands) implements Condition {}
}
