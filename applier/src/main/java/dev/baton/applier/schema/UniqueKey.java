package dev.baton.applier.schema;

import java.util.List;
import java.util.Map;

/**
 * A primary or unique key.
 *
 * @param columns in the key's order, without its expressions
 * @param prefixes for each column of which it covers only the start, how many characters that is
 */
public record UniqueKey(
        String name, List<Integer> columns, Map<Integer, Integer> prefixes, boolean hasExpression, boolean visible) {
    public boolean isPrimary() {
        return name.equals("PRIMARY");
    }
}
