package dev.baton.applier.plan.history;

import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.filters.TableName;
import java.util.stream.IntStream;

/** Keeps the members of an ENUM or SET that a rule leaves out from being stored on the target. Only their count is. */
record HiddenMembers(RowAndColumnRules rowAndColumnRules) {
    /** With a ?, a member fits whatever a table map has. */
    private static final String PLACEHOLDER = "?hidden ";

    static boolean isPlaceholder(String member) {
        return member.startsWith(PLACEHOLDER);
    }

    String toStore(TableName name, String text) {
        if (!rowAndColumnRules.hasColumnRules(name) || !(TableState.fromText(text) instanceof SourceTable table)) {
            return text;
        }
        return table.withColumns(table.columns().stream()
                        .map(column -> toStore(name, column))
                        .toList())
                .toText();
    }

    private SourceTable.Column toStore(TableName name, SourceTable.Column column) {
        IntStream numbers = IntStream.rangeClosed(1, column.type().members().size());
        return hides(name, column)
                ? column.withMembers(numbers.mapToObj(n -> PLACEHOLDER + n).toList())
                : column;
    }

    /** Whether it was stored under other rules, without members that these need. */
    boolean lacksMembers(TableName name, SourceTable table) {
        return table.columns().stream()
                .anyMatch(column -> column.type().members().stream().anyMatch(HiddenMembers::isPlaceholder)
                        && !hides(name, column));
    }

    /** A condition on rows may name a member of a column that is left out. */
    private boolean hides(TableName name, SourceTable.Column column) {
        return !column.type().members().isEmpty()
                && rowAndColumnRules.ruleFor(name, column.name()).isLeftOut()
                && rowAndColumnRules.rowsOf(name).conditions().stream()
                        .noneMatch(condition -> condition.columns().anyMatch(column.name()::equalsIgnoreCase));
    }
}
