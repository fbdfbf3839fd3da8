package dev.baton.applier.plan.rules;

import java.util.List;

/** A condition on a row's columns, as it was typed. */
public sealed interface Condition {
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
