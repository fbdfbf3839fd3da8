package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.Condition;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.sql.Element;
import dev.baton.filters.WorkTable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Stops an ALTER that changes values without logging them, where the target has only some of the table's rows. */
final class KeptRowsGuard {
    private final TableStatement statement;
    private final Set<String> tested = new TreeSet<>();

    private KeptRowsGuard(TableStatement statement, List<Condition> conditions) {
        this.statement = statement;
        conditions.stream().flatMap(Condition::columns).forEach(this::addTested);
    }

    /** @param hasRows whether the target's table has any */
    static void check(TableStatement statement, RowRules.OfTable rules, BooleanSupplier hasRows) {
        // The copy of an online schema change is altered first, and its rows then pass through the rules.
        if (WorkTable.isOne(statement.table) && !hasRows.getAsBoolean()) {
            return;
        }
        String why = new KeptRowsGuard(statement, rules.conditions()).objection(hasRows);
        if (why != null) {
            throw new StopException(
                    "An ALTER of " + statement.table + " " + why + ".",
                    "Make the change on the target by hand, mend the rule if it needs to, and go on with"
                            + " --in-doubt=applied. baton verify then finds the rows that differ, and can repair them.");
        }
    }

    /** With the columns that it is generated from. */
    private void addTested(String name) {
        SourceTable.Column column = statement.columnBefore(name);
        if (tested.add(name) && column != null) {
            column.references().forEach(this::addTested);
        }
    }

    private @Nullable String objection(BooleanSupplier hasRows) {
        for (Element element : statement.elements) {
            String name = element.columnName();
            String newName = element.newColumnName();
            if (element.adds() && element.isColumn() && element.column().autoIncrement()) {
                return "numbers its rows, of which --keep-rows or --ignore-events gives the target others";
            } else if (tested.contains(name) && (element.drops() || element.renamesColumn())) {
                return objection(element.renamesColumn() ? "renames" : "drops", name);
            } else if (tested.contains(newName) && (element.adds() || element.renamesColumn())) {
                // A rule may wait for its column. Until then, any row would have stopped the channel.
                if (hasRows.getAsBoolean()) {
                    return objection("brings", newName);
                }
            } else if (tested.contains(name)
                    && element.definesColumn()
                    && !(element.column().expression().isEmpty() && keepsValues(name))) {
                return objection("redefines", name);
            }
        }
        boolean converts = statement.elements.stream()
                .anyMatch(element -> element.verb().isEmpty() && element.find("CONVERT", 0) >= 0);
        return tested.stream()
                .filter(name -> converts && !keepsValues(name))
                .map(name -> objection("converts", name))
                .findFirst()
                .orElse(null);
    }

    private static String objection(String verb, String column) {
        return verb + " column " + column + ", on which --keep-rows depends, so other rows may meet the rule now";
    }

    /** Whether each value stays as it is, and compares as it did. */
    private boolean keepsValues(String name) {
        SourceTable.Column old = statement.columnBefore(name);
        SourceTable.Column now = statement.columnAfter(name);
        if (old == null || now == null) {
            return false;
        }
        boolean numbers = now.filling() == ColumnDefinition.Filling.AUTO_INCREMENT && old.filling() != now.filling();
        ColumnSpec from = ColumnSpec.of(old);
        ColumnSpec to = ColumnSpec.of(now);
        return !numbers && (to.widens(from) || (statement.text.dialect().strict() && to.neverAlters(from)));
    }
}
