package dev.baton.applier.schema;

import java.util.List;

/**
 * A primary or unique key.
 *
 * @param columns in the key's order, without its expressions
 * @param hasPrefix whether it covers only the start of some column
 */
public record UniqueKey(String name, List<Integer> columns, boolean hasPrefix, boolean hasExpression, boolean visible) {
    public boolean isPrimary() {
        return name.equals("PRIMARY");
    }
}
