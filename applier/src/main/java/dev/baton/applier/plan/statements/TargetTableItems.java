package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.sql.SqlText;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of the columns, indexes and constraints that a table has on the target, in lower case. */
final class TargetTableItems {
    private final Set<String> columns = new HashSet<>();
    private final Map<KeySyntax.Kind, Set<String>> keys = new EnumMap<>(KeySyntax.Kind.class);
    private final boolean known;

    /** @param definition the text of SHOW CREATE TABLE, or null */
    TargetTableItems(@Nullable String definition) {
        known = definition != null;
        if (definition == null) {
            return;
        }
        for (Element element : Element.of(new SqlText(definition))) {
            KeySyntax key = element.addedKey();
            if (key == null) {
                columns.add(element.columnName());
            } else {
                keys.computeIfAbsent(key.kind(), unused -> new HashSet<>())
                        .add(key.kind() == KeySyntax.Kind.PRIMARY ? "primary" : key.constraint() + key.name());
            }
        }
    }

    boolean has(String column) {
        return columns.contains(column);
    }

    boolean hasIndex(String name) {
        return known && !lacksKey("INDEX", name);
    }

    boolean hasPlainIndex(String name) {
        return keys.getOrDefault(KeySyntax.Kind.KEY, Set.of()).contains(name);
    }

    boolean lacks(String column) {
        return known && !has(column);
    }

    /** @param word how DROP, ALTER or RENAME calls it: INDEX, KEY, FOREIGN, CHECK or CONSTRAINT */
    boolean lacksKey(String word, String name) {
        Set<KeySyntax.Kind> kinds = switch (word) {
            case "FOREIGN" -> EnumSet.of(KeySyntax.Kind.FOREIGN);
            case "CHECK" -> EnumSet.of(KeySyntax.Kind.CHECK);
            case "CONSTRAINT" ->
                EnumSet.of(KeySyntax.Kind.PRIMARY, KeySyntax.Kind.UNIQUE, KeySyntax.Kind.FOREIGN, KeySyntax.Kind.CHECK);
            default -> EnumSet.complementOf(EnumSet.of(KeySyntax.Kind.FOREIGN, KeySyntax.Kind.CHECK));
        };
        return known
                && kinds.stream()
                        .noneMatch(kind -> keys.getOrDefault(kind, Set.of()).contains(name));
    }
}
