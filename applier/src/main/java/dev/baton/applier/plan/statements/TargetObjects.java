package dev.baton.applier.plan.statements;

import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What planning a statement needs to know about the target. All names are the target's. */
public interface TargetObjects {
    /** Null if there is no such trigger. */
    @Nullable
    TableName tableOfTrigger(TableName trigger);

    /** Empty if there is no such database. */
    List<TargetObject> objectsOf(String database);

    /** The names of a table's columns. Empty if there is no such table, or if that is unknown. */
    default List<String> columnsOf(TableName table) {
        return List.of();
    }

    /** The text of SHOW CREATE TABLE. Null if there is no such table, or if that is unknown. */
    default @Nullable String definitionOf(TableName table) {
        return null;
    }

    /** Whether it is certain that there is no such table or view. */
    default boolean lacks(TableName table) {
        return false;
    }

    /** Whether it is certain that the table has no rows. */
    default boolean isEmpty(TableName table) {
        return false;
    }

    /** A database's default collation. Null if there is no such database, or if that is unknown. */
    default @Nullable String collationOf(String database) {
        return null;
    }

    /** MySQL's name for the collation's character set. */
    String charsetOf(int collationId);

    /** Such as 80400 for 8.4.0. */
    int version();
}
