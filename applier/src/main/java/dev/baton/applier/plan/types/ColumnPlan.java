package dev.baton.applier.plan.types;

import org.jspecify.annotations.Nullable;

/** Whether a source column may replicate to a target column, and how. */
public sealed interface ColumnPlan {
    /**
     * @param why a clause, such as "is INT on the source but BIGINT on the target"
     * @param remedy a sentence
     */
    record Refused(String why, String remedy) implements ColumnPlan {}

    /**
     * @param converter null if the bytes are to be copied
     * @param equalTypes by MySQL's check, which decides what a NULL becomes in a NOT NULL column
     */
    record Accepted(@Nullable ValueConverter converter, boolean equalTypes) implements ColumnPlan {}
}
