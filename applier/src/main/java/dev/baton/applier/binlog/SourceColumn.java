package dev.baton.applier.binlog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table map tells of one column. Null stands for what the source did not log: 8.0 added signedness, collations
 * and geometry kinds, and names and members need {@code binlog_row_metadata=FULL}. The schema history fills these in.
 *
 * @param members of an ENUM or SET, in the column's collation
 * @param geometryKind 0 for any, then as in WKB: 1 is POINT
 * @param dimensions of a VECTOR, otherwise 0
 * @param generatedFrom the columns from which the source computes this one. No source logs it, but the history knows it
 */
public record SourceColumn(
        WireType wire,
        boolean nullable,
        @Nullable Boolean unsigned,
        @Nullable Integer collationId,
        @Nullable String name,
        @Nullable List<byte[]> members,
        @Nullable Integer geometryKind,
        int dimensions,
        List<String> generatedFrom) {
    /** A column that is not known to be generated. */
    public SourceColumn(
            WireType wire,
            boolean nullable,
            @Nullable Boolean unsigned,
            @Nullable Integer collationId,
            @Nullable String name,
            @Nullable List<byte[]> members,
            @Nullable Integer geometryKind,
            int dimensions) {
        this(wire, nullable, unsigned, collationId, name, members, geometryKind, dimensions, List.of());
    }
}
