package dev.baton.tools.verify;

import dev.baton.applier.schema.ColumnDefinition;
import java.util.List;

/** Some of a table's rows, named by the leading columns of its key, which each server may call differently. */
@FunctionalInterface
interface KeyPrefix {
    /** As SQL. */
    String condition(List<ColumnDefinition> key);
}
