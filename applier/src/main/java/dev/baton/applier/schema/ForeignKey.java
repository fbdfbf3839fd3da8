package dev.baton.applier.schema;

import dev.baton.filters.TableName;
import java.util.List;

/**
 * A foreign key. It cascades if a change to the parent changes children, by CASCADE or SET NULL.
 *
 * @param childIsParent whether any foreign key refers to the child in turn
 */
public record ForeignKey(
        TableName child,
        List<String> childColumns,
        TableName parent,
        List<String> parentColumns,
        boolean cascadesDelete,
        boolean cascadesUpdate,
        boolean childIsParent) {}
