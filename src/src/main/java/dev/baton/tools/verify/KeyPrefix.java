package dev.baton.tools.verify;

import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.copy.scan.KeyRange;
import java.util.Collection;
import java.util.List;

/** Some of a table's rows, named by the leading columns of its key, which each server may call differently. */
@FunctionalInterface
interface KeyPrefix {
    /** As SQL. */
    String condition(List<ColumnDefinition> key);

    /** @param tuples each a list of literals for the key's first {@code width} columns; with none, it is all rows */
    static KeyPrefix among(Collection<String> tuples, int width) {
        return key -> KeyRange.among(key.subList(0, width), tuples);
    }
}
