package dev.baton.copy.target;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.SqlText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Leaves it to the server again to make a foreign key's index. Only then does that give way to a later, wider index.
 * SHOW CREATE TABLE prints it like any other, so it is known by the name and columns that the server would choose.
 */
final class ImplicitIndexes {
    private final byte[] sql;
    private final SqlText text;
    private final List<Element> elements;

    /** Those that the server has named, in the order of their numbers. Empty unless it would name them so again. */
    private final List<Element> numbered = new ArrayList<>();

    private final Map<Element, List<byte[]>> replacements = new HashMap<>();
    private int moved;

    private ImplicitIndexes(byte[] sql, boolean keepsName) {
        this.sql = sql;
        text = new SqlText(sql, Dialect.typed());
        Cursor in = text.cursor();
        in.accept("CREATE", "TABLE");
        Name table = in.name();
        elements = Element.of(text, table);
        for (boolean found = keepsName; found; ) {
            String name = table.object() + "_ibfk_" + (numbered.size() + 1);
            found = numbered.addAll(
                    foreignKeys().filter(key -> nameOf(key).equals(name)).toList());
        }
    }

    /**
     * @param sql as SHOW CREATE TABLE prints it
     * @param keepsName whether the table has the same name on the target
     */
    static byte[] leaveOut(byte[] sql, boolean keepsName) {
        ImplicitIndexes table = new ImplicitIndexes(sql, keepsName);
        table.elements.stream().filter(table::mayBeImplicit).forEach(table::replace);
        return table.edited();
    }

    private Stream<Element> foreignKeys() {
        return elements.stream().filter(element -> element.addedConstraint().equals("FOREIGN"));
    }

    /** It has no options, and the server would have dropped it if another index started with its columns. */
    private boolean mayBeImplicit(Element index) {
        return index.at(0).is("KEY")
                && index.last().is(")")
                // Of two foreign keys that could make it, the later one would name it.
                && foreignKeys()
                                .filter(key -> columnsOf(key).equals(columnsOf(index)))
                                .count()
                        == 1
                && elements.stream()
                                .filter(other -> other.at(0).in(Set.of("PRIMARY", "UNIQUE", "KEY")))
                                .filter(other -> Collections.indexOfSubList(columnsOf(other), columnsOf(index)) == 0)
                                .count()
                        == 1;
    }

    /** The server puts the index where the foreign key stands, and numbers unnamed keys in their order. */
    private void replace(Element index) {
        for (Element key : foreignKeys().toList()) {
            if (replacements.containsKey(key) || !columnsOf(key).equals(columnsOf(index))) {
                continue;
            }
            List<byte[]> clauses = new ArrayList<>();
            if (numbered.contains(key) && nameOf(index).equals(text.nameOf(index.at(3)))) {
                for (; moved <= numbered.indexOf(key); moved++) {
                    clauses.add(move(numbered.get(moved), 2));
                }
            } else if (!numbered.contains(key) && nameOf(key).equals(nameOf(index))) {
                clauses.add(move(key, 0));
            }
            if (!clauses.isEmpty()) {
                replacements.put(index, clauses);
                return;
            }
        }
    }

    private byte[] move(Element key, int firstToken) {
        replacements.put(key, List.of());
        return Arrays.copyOfRange(sql, key.at(firstToken).start(), key.last().end());
    }

    private String nameOf(Element key) {
        return text.nameOf(key.at(1));
    }

    private List<String> columnsOf(Element key) {
        int opening = key.find("(", 0);
        return Element.split(key.body().subList(opening + 1, Element.closing(key.body(), opening))).stream()
                .map(text::keyOf)
                .toList();
    }

    private byte[] edited() {
        ByteSink out = new ByteSink();
        int done = 0;
        for (int i = 1; i < elements.size(); i++) {
            List<byte[]> clauses = replacements.get(elements.get(i));
            if (clauses != null) {
                int comma = text.cursorAt(elements.get(i - 1).last().end())
                        .current()
                        .start();
                out.bytes(sql, done, comma);
                clauses.forEach(clause -> out.text(",\n  ").bytes(clause));
                done = elements.get(i).last().end();
            }
        }
        return out.bytes(sql, done, sql.length).toArray();
    }
}
