package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.SourceValue;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Filter;
import dev.baton.filters.Routing;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gives a new table the {@code --source-column}, and puts it into each unique key and each key that refers to one. */
record SourceColumnEdits(EditedText text, Filter rules, TargetObjects target, TableName source, String column) {
    private static final String TYPE =
            " VARCHAR(" + Routing.LONGEST_ORIGIN + ") CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL";
    private static final String BY_HAND =
            "Create or alter the table on the target by hand, then go on" + " with --in-doubt=applied.";

    static void edit(StatementDraft draft, Filter rules, TargetObjects target) {
        TableName source = draft.subject();
        String column = rules.routing().sourceColumnOf(source);
        if (column == null || draft.kind != StatementPlan.Kind.DDL) {
            return;
        }
        SourceColumnEdits edits = new SourceColumnEdits(draft.text, rules, target, source, column);
        boolean creates = draft.statement.form() == ParsedStatement.Form.CREATE_TABLE;
        List<String> existing = target.columnsOf(rules.routing().destinationOf(source));
        if (creates && !existing.isEmpty()) {
            return; // It is used as it is.
        }
        if (edits.hasColumn(source, existing)) {
            List<Element> elements = draft.elements();
            elements.forEach(element -> edits.extend(element, elements));
            if (creates) {
                edits.addColumn(elements);
            }
        }
    }

    private boolean hasColumn(TableName table, List<String> existing) {
        return existing.isEmpty()
                ? rules.routing().addsSourceColumn(table)
                : existing.stream().anyMatch(column::equalsIgnoreCase);
    }

    private void addColumn(List<Element> elements) {
        elements.stream()
                .filter(Element::isColumn)
                .reduce((earlier, later) -> later)
                .ifPresent(last -> text.addAfter(last.last(), ", " + Sql.name(column) + TYPE));
    }

    private void extend(Element element, List<Element> all) {
        String constraint = element.addedConstraint();
        if (element.definesColumn()) {
            moveKeysOut(element);
        } else if (constraint.equals("PRIMARY") || constraint.equals("UNIQUE")) {
            extendList(element, 0);
        } else if (constraint.equals("FOREIGN") && refersToShard(element)) {
            extendList(element, 0);
            extendList(element, element.find("REFERENCES", 0));
            if (element.at(0).is("CONSTRAINT")) {
                all.stream().filter(key -> isIndexNamed(key, element.at(1))).forEach(key -> addIndexFor(element));
            }
        }
    }

    private boolean isIndexNamed(Element key, Token name) {
        return key.adds()
                && key.at(0).in(Set.of("KEY", "INDEX"))
                && key.at(1).isName()
                && text.nameOf(key.at(1)).equalsIgnoreCase(text.nameOf(name));
    }

    /** The server would give the longer foreign key an index of its name, which another has. */
    private void addIndexFor(Element foreignKey) {
        int opening = foreignKey.find("(", 0);
        Token last = foreignKey.at(Element.closing(foreignKey.body(), opening) - 1);
        String columns = text.spelling(foreignKey.at(opening).start(), last.end()) + ", " + Sql.name(column) + ")";
        text.addAfter(foreignKey.last(), (foreignKey.bracketed() ? ", KEY " : ", ADD KEY ") + columns);
    }

    /** Last, so that an AUTO_INCREMENT column stays first in its key and look-ups by the source's key stay fast. */
    private void extendList(Element element, int from) {
        int opening = element.find("(", from);
        if (opening >= 0) {
            text.addAfter(element.at(Element.closing(element.body(), opening) - 1), ", " + Sql.name(column));
        }
    }

    /** A key that is declared on its column cannot take a second one. */
    private void moveKeysOut(Element element) {
        int start = element.definitionStart();
        String name = text.nameOf(element.at(start));
        if (name.equalsIgnoreCase(column)) {
            throw SourceValue.clash(source, column);
        }
        Set<String> keys = new TreeSet<>();
        for (int at = start + 1; at < element.body().size(); at = Element.next(element.body(), at)) {
            Token token = element.at(at);
            if (element.at(at - 1).is("AFTER")) {
                break;
            } else if (token.is("SERIAL")
                    && (at == start + 1 || element.at(at + 2).is("VALUE"))) {
                boolean isType = at == start + 1;
                text.replace(
                        token,
                        element.at(isType ? at : at + 2),
                        (isType ? "BIGINT UNSIGNED " : "") + "NOT NULL AUTO_INCREMENT");
                keys.add("UNIQUE KEY");
            } else if (token.is("UNIQUE") || token.is("PRIMARY") || token.is("KEY")) {
                text.cut(token.start(), token.end());
                keys.add(token.is("UNIQUE") || element.at(at - 1).is("UNIQUE") ? "UNIQUE KEY" : "PRIMARY KEY");
            } else if (token.is("REFERENCES") && !text.isCut(token) && refersToShard(element)) {
                throw new StopException(
                        "Column " + name + " of " + source + " has its foreign key inline, which leaves no room for "
                                + column + ".",
                        BY_HAND);
            }
        }
        for (String key : keys) {
            String columns = " (" + Sql.name(name) + ", " + Sql.name(column) + ")";
            text.addAfter(element.last(), (element.bracketed() ? ", " : ", ADD ") + key + columns);
        }
    }

    private boolean refersToShard(Element element) {
        int word = element.find("REFERENCES", 0);
        if (word < 0) {
            return false;
        }
        TableName parent = text.cursorAt(element.at(word).end()).name().in(source.database());
        if (!hasColumn(parent, target.columnsOf(rules.routing().destinationOf(parent)))) {
            return false;
        }
        if (!originOf(parent).equals(originOf(source)) || setsNull(element, word)) {
            throw new StopException(
                    "A foreign key from " + source + " to " + parent + " cannot include " + column + ": "
                            + (setsNull(element, word)
                                    ? "it would set that to NULL."
                                    : "their rows have different origins."),
                    "Leave the foreign key out. " + BY_HAND);
        }
        return true;
    }

    private static boolean setsNull(Element element, int from) {
        return element.find("SET", from) >= 0;
    }

    private String originOf(TableName table) {
        return Routing.originOf("", rules.fold(table), rules.routing().destinationOf(table));
    }
}
