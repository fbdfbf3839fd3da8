package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.ForeignKeyVisibility;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.schema.types.DataType;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The shapes of table that have rules of their own. Each has the columns id, ref, name and amount. */
enum ModelTable {
    PLAIN,
    UNIQUE_NAME,
    NAME_KEY,
    CHECKED,
    KEYLESS,
    PARENT,
    RESTRICTED_CHILD,
    CASCADED_CHILD;

    static final int ID = 0;
    static final int REF = 1;
    static final int NAME = 2;
    static final int AMOUNT = 3;

    private static final Collation TEXT = new Collation(255, "utf8mb4_0900_ai_ci", "utf8mb4", 4);

    TableName tableName() {
        return new TableName("d", name());
    }

    /** The columns with a unique key, the primary key first. */
    List<Integer> uniqueColumns() {
        return switch (this) {
            case KEYLESS -> List.of();
            case UNIQUE_NAME -> List.of(ID, NAME);
            case NAME_KEY -> List.of(NAME);
            default -> List.of(ID);
        };
    }

    boolean isChild() {
        return this == RESTRICTED_CHILD || this == CASCADED_CHILD;
    }

    TargetTable target() {
        WireType integer = new WireType(ColumnType.INT, 0);
        List<ColumnDefinition> columns = List.of(
                column("id", integer, false),
                column("ref", integer, true),
                column("name", new WireType(ColumnType.VARCHAR, 40), this != NAME_KEY),
                column("amount", integer, true));
        List<UniqueKey> keys = new ArrayList<>();
        for (int column : uniqueColumns()) {
            keys.add(new UniqueKey(keys.isEmpty() ? "PRIMARY" : "u", List.of(column), Map.of(), false, true));
        }
        List<ForeignKey> foreignKeys = Stream.of(RESTRICTED_CHILD, CASCADED_CHILD)
                .filter(child -> this == child || this == PARENT)
                .map(child -> new ForeignKey(
                        child.tableName(),
                        List.of("ref"),
                        PARENT.tableName(),
                        List.of("id"),
                        child == CASCADED_CHILD,
                        child == CASCADED_CHILD,
                        false))
                .toList();
        RowLayout layout =
                new RowLayout(columns.stream().map(ColumnDefinition::wire).toList());
        return new TargetTable(
                new TableDefinition(
                        tableName(),
                        true,
                        columns,
                        keys,
                        foreignKeys,
                        this == CHECKED,
                        false,
                        false,
                        "",
                        ForeignKeyVisibility.ALL_KNOWN),
                layout,
                layout.all());
    }

    private static ColumnDefinition column(String name, WireType wire, boolean nullable) {
        Collation collation = wire.type().isString() ? TEXT : Collation.BINARY;
        return new DataType("", wire, collation, 0, null, List.of())
                .column(name, false, nullable, null, Filling.CONSTANT);
    }
}
