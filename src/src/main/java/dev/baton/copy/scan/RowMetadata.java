package dev.baton.copy.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.plan.types.Geometries;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import java.util.List;

/** How much a source's table maps tell: the values of {@code binlog_row_metadata}, and none before 8.0. */
public enum RowMetadata {
    NONE,
    MINIMAL,
    FULL;

    private static final int FIRST_WITH_METADATA = 80001;

    /** The collation in which a definition has the members of an ENUM or SET. */
    private static final int CATALOG_COLLATION = 33;

    /** That of members beyond U+FFFF. */
    private static final int WIDE_COLLATION = 45;

    /** @param completed whether the applier adds what the source's definitions tell */
    public static RowMetadata of(ScannedServer source, boolean completed) {
        return completed ? FULL : source.version() < FIRST_WITH_METADATA ? NONE : MINIMAL;
    }

    /** What a table map tells of such a column. */
    public SourceColumn logged(ColumnDefinition column) {
        if (this == NONE) {
            return new SourceColumn(column.wire(), column.nullable(), null, null, null, null, null, 0);
        }
        ColumnType type = column.wire().type();
        boolean lists = this == FULL && type.hasMembers();
        boolean numeric = type.isInteger() || type == ColumnType.DECIMAL || type.isReal();
        Integer collation = type.isString() ? Integer.valueOf(column.collation().id()) : null;
        return new SourceColumn(
                column.wire(),
                column.nullable(),
                numeric ? column.unsigned() : null,
                lists
                        ? Integer.valueOf(
                                column.exactMembers().equals(column.members()) ? CATALOG_COLLATION : WIDE_COLLATION)
                        : collation,
                this == FULL ? column.name() : null,
                lists
                        ? column.exactMembers().stream()
                                .map(member -> member.getBytes(UTF_8))
                                .toList()
                        : null,
                type == ColumnType.GEOMETRY ? Geometries.kindOf(column) : null,
                type == ColumnType.VECTOR ? column.precision() : 0,
                column.isGenerated() ? column.uses() : List.of());
    }

    /** Under the full one, scanned rows go to the same target columns as logged ones. */
    public TableMap logged(TableDefinition table) {
        return new TableMap(
                table.name(),
                table.hasGeneratedKey(),
                table.columns().stream().map(this::logged).toList());
    }
}
