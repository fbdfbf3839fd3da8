package dev.baton.applier.plan.rules;

/** What happens to one column of the source. {@link RowAndColumnRules#ruleFor} finds it. */
public sealed interface ColumnRule {

    /** The option that decided, for messages. It is empty for a column that is kept. */
    String option();

    /** Whether the source's values must not reach the target. */
    default boolean hides() {
        return !(this instanceof Kept);
    }

    default boolean isLeftOut() {
        return this instanceof LeftOut;
    }

    /** The target gets the source's values. */
    record Kept() implements ColumnRule {
        @Override
        public String option() {
            return "";
        }
    }

    /** The target gets no values, and needs no such column. */
    record LeftOut(String option) implements ColumnRule {}

    /** The target has the column, with other values. */
    sealed interface Masked extends ColumnRule {
        String OPTION = "--mask-column";

        @Override
        default String option() {
            return OPTION;
        }
    }

    record Hash() implements Masked {
        @Override
        public String toString() {
            return "a hash";
        }
    }

    record Null() implements Masked {
        @Override
        public String toString() {
            return "NULL";
        }
    }

    /** @param literal an SQL string, with its quotes */
    record Constant(String literal) implements Masked {
        @Override
        public String toString() {
            return literal;
        }
    }
}
