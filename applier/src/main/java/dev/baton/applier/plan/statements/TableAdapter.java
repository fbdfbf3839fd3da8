package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.sql.ColumnSyntax;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes out of one statement on a table all that concerns only what the rules leave out. */
final class TableAdapter {

    private final TableStatement statement;
    private final EditedText text;
    private final HiddenColumns before;
    private final HiddenColumns after;
    private final TargetTableItems target;
    private final KeyAdapter keys;
    private final List<Element> leftOut = new ArrayList<>();

    TableAdapter(TableStatement statement, TableFilter filter, TargetTableItems target) {
        this.statement = statement;
        this.target = target;
        text = statement.text;
        before = statement.hiddenBefore;
        after = statement.hiddenAfter;
        keys = new KeyAdapter(statement, filter, target);
    }

    /** Returns false if nothing is left to run. */
    boolean adapt() {
        for (Element element : statement.elements) {
            boolean kept = !element.isColumn() || keepsColumn(element);
            if (!keys.keeps(element, kept) || !kept) {
                leftOut.add(element);
            }
        }
        List<Element> staying = statement.elements.stream()
                .filter(element -> !leftOut.contains(element))
                .toList();
        if (statement.creates && !leftOut.isEmpty() && staying.stream().noneMatch(Element::isColumn)) {
            throw new StopException(
                    "The rules leave out every column of " + statement.table + ".", "Filter the table out.");
        }
        checkPartitioning();
        replacePlaces();
        boolean cutsOrder = cutOrder();
        // An index statement has room for only one.
        List<String> additions =
                text.cursor().at("ALTER") || text.cursor().at("CREATE", "TABLE") ? keys.additions() : List.of();
        if (!additions.isEmpty()) {
            addKeys(String.join(", ", additions), staying, !cutsOrder && text.has(in -> in.at("ORDER", "BY")));
        }
        text.cutElements(statement.spelt, leftOut);
        return (leftOut.isEmpty() && !cutsOrder)
                || !additions.isEmpty()
                || !staying.stream().allMatch(Element::isMethod)
                || text.has(in -> in.at("PARTITION", "BY") || in.at("REMOVE", "PARTITIONING"));
    }

    private boolean keepsColumn(Element element) {
        String name = element.columnName();
        String newName = element.newColumnName();
        if (!element.definesColumn()) {
            if (before.isLeftOut(name)) {
                return !element.verb().equals("ALTER") && target.has(name);
            }
            requireOwnDefault(name, element.at(2).is("DEFAULT") ? element.bracketAt(3) : List.of());
            return true;
        }
        ColumnSyntax column = element.column();
        boolean out = after.isLeftOut(newName);
        if (!element.adds() && out != before.isLeftOut(name) && !(out && target.lacks(name))) {
            throw statement.cannotCreate(
                    "Column " + name,
                    "it " + (out ? "would now be" : "was") + " generated from a column that the rules leave out");
        }
        if (!out) {
            requireOwnDefault(newName, column.defaultValue());
        } else if (column.primary()) {
            throw statement.cannotCreate("The primary key", TableStatement.USES_COLUMN);
        } else if (!column.expression().isEmpty() || !statement.creates) {
            statement.noteOmission("column " + newName, "the rules leave out its values");
        }
        return !out;
    }

    /** Such a default copies the hidden values into a column that has no rule. */
    private void requireOwnDefault(String column, List<Token> value) {
        if (!value.isEmpty() && value.get(0).is("(")) {
            for (String other : text.namesIn(value)) {
                if (after.isLeftOut(other) || (after.isHidden(other) && !after.isHidden(column))) {
                    throw statement.cannotCreate(
                            "Column " + column, "its default is made from " + other + ", which the rules hide");
                }
            }
        }
    }

    private void checkPartitioning() {
        for (Cursor in = text.cursorAfter(statement.spelt); !in.atEnd(); in.take()) {
            if (in.accept("PARTITION", "BY") || in.accept("SUBPARTITION", "BY")) {
                boolean byValue = in.at("RANGE") || in.at("LIST");
                in.skipTo(Set.of("("));
                if (text.namesIn(in.value()).stream().anyMatch(byValue ? after::isHidden : after::isLeftOut)) {
                    throw statement.cannotCreate("The partitions", "they go by a column that the rules hide");
                }
            }
        }
    }

    /** A column that is put after one that the target lacks goes after the nearest one that it has. */
    private void replacePlaces() {
        Map<String, String> newNames = new HashMap<>();
        statement.elements.stream()
                .filter(element -> element.isColumn() && !element.adds())
                .forEach(element -> newNames.put(element.columnName(), element.newColumnName()));
        List<String> order = statement.columnsBefore().stream()
                .map(column -> newNames.getOrDefault(column.lowerCaseName(), column.lowerCaseName()))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(ArrayList::new));
        for (Element element : statement.elements) {
            String place = element.definesColumn() ? element.column().after() : null;
            if (place == null && !(element.isColumn() && element.adds())) {
                continue;
            }
            String name = element.newColumnName();
            order.remove(name);
            int index = place == null ? order.size() : order.indexOf(place) + 1;
            order.add(index, name);
            if (place != null && !place.isEmpty() && !leftOut.contains(element) && after.isLeftOut(place)) {
                int word = element.find("AFTER", element.definitionStart() + 2);
                String nearest = order.subList(0, index).stream()
                        .filter(column ->
                                !after.isLeftOut(column) || (target.has(column) && !newNames.containsKey(column)))
                        .reduce((earlier, later) -> later)
                        .map(column -> "AFTER " + Sql.name(column))
                        .orElse(statement.before == null ? "" : "FIRST");
                text.replace(element.at(word), element.at(word + 1), nearest);
            }
        }
    }

    /** ALTER TABLE ... ORDER BY changes no row and no definition. */
    private boolean cutOrder() {
        Cursor in = text.cursorAfter(statement.spelt);
        in.skipTo(Set.of("ORDER"));
        int start = in.current().start();
        boolean namesHidden = false;
        while (!statement.creates && !in.atEnd() && !in.at("PARTITION") && !in.at("REMOVE", "PARTITIONING")) {
            namesHidden |= after.isLeftOut(text.lowerCaseNameOf(in.take()));
        }
        if (namesHidden) {
            text.cut(start, in.previous().end());
            statement.noteOmission("the ORDER BY", TableStatement.USES_COLUMN);
        }
        return namesHidden;
    }

    private void addKeys(String list, List<Element> staying, boolean orderStays) {
        if (!statement.creates) {
            text.addAt(statement.spelt.end(), orderStays || !staying.isEmpty() ? list + "," : list);
        } else if (!staying.isEmpty()) {
            text.addAt(staying.get(staying.size() - 1).end(), ", " + list);
        }
    }
}
