package dev.baton.applier.plan.statements;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.source.SourceTable.Index;
import dev.baton.applier.schema.source.SourceTable.IndexPart;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.sql.KeySyntax.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link TableAdapter} for indexes. It keeps their names those of the source: the server numbers an index that
 * a statement does not name, and with some left out, a later DROP would hit the wrong one.
 */
final class IndexAdapter {
    private final EditedText text;
    private final HiddenColumns before;
    private final HiddenColumns after;
    private final TargetTableItems target;
    private final Map<String, Index> oldIndexes = new HashMap<>();
    private final List<Index> indexesAfter;

    /** The names that the statement drops or renames. */
    private final Set<String> released = new HashSet<>();

    /** The new indexes that the source has named itself, in the order in which it numbers them. */
    private final List<Index> unnamed;

    private final List<String> additions = new ArrayList<>();

    IndexAdapter(TableStatement statement, TargetTableItems target) {
        before = statement.hiddenBefore;
        after = statement.hiddenAfter;
        this.target = target;
        text = statement.text;
        if (statement.before != null) {
            statement.before.keys().forEach(index -> oldIndexes.put(index.name(), index));
        }
        indexesAfter = statement.after == null ? List.of() : statement.after.keys();
        Set<String> given = new HashSet<>();
        for (Element element : statement.elements) {
            KeySyntax key = element.addedKey();
            if (key != null) {
                given.add(givenName(key));
            } else if (!element.isColumn()
                    && element.at(0).in(Set.of("INDEX", "KEY", "CONSTRAINT"))
                    && !element.verb().equals("ALTER")) {
                released.add(text.lowerCaseNameOf(element.at(1)));
                given.add(text.lowerCaseNameOf(element.at(3)));
            }
        }
        unnamed = indexesAfter.stream()
                .filter(index -> isNew(index) && !index.implicit() && !given.contains(index.name()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static String givenName(KeySyntax key) {
        return key.name().isEmpty() ? key.constraint() : key.name();
    }

    private boolean isNew(Index index) {
        Index old = oldIndexes.get(index.name());
        return old == null
                || released.contains(index.name())
                || old.kind() != index.kind()
                || (old.implicit() && !index.implicit());
    }

    private static List<String> columnsOf(Index index) {
        return index.parts().stream().flatMap(part -> part.columns().stream()).toList();
    }

    /** Returns the name of the index if it is left out, or else null. */
    @Nullable
    String adapt(Element element, KeySyntax key) {
        List<String> columns = key.parts().stream()
                .flatMap(part -> part.expression().isEmpty()
                        ? Stream.of(part.column())
                        : text.namesIn(part.expression()).stream())
                .toList();
        String usual = key.parts().get(0).expression().isEmpty() ? columns.get(0) : "functional_index";
        boolean named = !givenName(key).isEmpty() || key.kind() == Kind.PRIMARY;
        String name = named ? givenName(key) : takeName(key.kind(), columns, usual);
        if (columns.stream().anyMatch(after::isLeftOut)) {
            return name;
        }
        if (!named && needsName(name, usual)) {
            int opening = element.find("(", 0);
            text.addAfter(element.at(opening - (element.at(opening - 2).is("USING") ? 3 : 1)), Sql.name(name));
        }
        return null;
    }

    /** For a column that is declared UNIQUE, which leaves no room for a name. */
    void adaptInline(Element element) {
        String column = element.newColumnName();
        String name = takeName(Kind.UNIQUE, List.of(column), column);
        int word = element.find("UNIQUE", 1);
        if (word > 0 && needsName(name, column) && !after.isLeftOut(column)) {
            text.cut(
                    element.at(word).start(),
                    element.at(element.at(word + 1).is("KEY") ? word + 1 : word).end());
            additions.add("UNIQUE " + Sql.name(name) + " (" + Sql.name(column) + ")");
        }
    }

    private boolean needsName(String name, String usual) {
        return !name.equals(usual) && after.leavesAnyOut();
    }

    private String takeName(Kind kind, List<String> columns, String usual) {
        Optional<Index> found = unnamed.stream()
                .filter(index -> index.kind() == kind
                        && columns.containsAll(columnsOf(index))
                        && index.name().startsWith(usual))
                .filter(index ->
                        index.parts().stream().anyMatch(IndexPart::isExpression) || columns.equals(columnsOf(index)))
                .findFirst();
        found.ifPresent(unnamed::remove);
        return found.map(Index::name).orElse(usual);
    }

    /** Whether the source has an index of that name which the rules leave out. */
    boolean wasLeftOut(String name) {
        Index old = oldIndexes.get(name);
        return old != null && columnsOf(old).stream().anyMatch(before::isLeftOut);
    }

    /**
     * The indexes to add, once all elements are seen. Among them are the one that the source has made for a foreign key
     * that is left out, and one whose hidden column has been dropped.
     *
     * @param foreignKeys the columns of each that the statement adds and that is left out
     */
    List<String> additions(Set<List<String>> foreignKeys, List<String> dropped) {
        List<String> all = new ArrayList<>(additions);
        for (Index index : indexesAfter) {
            boolean missing = isNew(index)
                    ? index.implicit() && foreignKeys.contains(columnsOf(index))
                    : wasLeftOut(index.name());
            boolean free =
                    !target.hasIndex(index.name()) || released.contains(index.name()) || dropped.contains(index.name());
            if (missing && free && isKept(index) && index.parts().stream().noneMatch(IndexPart::isExpression)) {
                all.add(index.kind() + " " + Sql.name(index.name()) + " "
                        + index.parts().stream().map(IndexPart::sql).collect(Collectors.joining(", ", "(", ")")));
            }
        }
        return all;
    }

    /** An index that the target has made or kept for a foreign key can have the name that the source now gives another. */
    List<String> inTheWay() {
        return indexesAfter.stream()
                .filter(index ->
                        isKept(index) && (isNew(index) || wasLeftOut(index.name())) && index.kind() != Kind.PRIMARY)
                .map(Index::name)
                .filter(name -> target.hasPlainIndex(name) && !released.contains(name))
                .toList();
    }

    private boolean isKept(Index index) {
        return columnsOf(index).stream().noneMatch(after::isLeftOut);
    }
}
