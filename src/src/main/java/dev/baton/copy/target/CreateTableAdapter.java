package dev.baton.copy.target;

import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.Narrowings;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.statements.TableItems;
import dev.baton.applier.plan.statements.TargetObjects;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fits a source's CREATE TABLE to what the filters let through. */
final class CreateTableAdapter {
    /**
     * A table that is ready to be created.
     *
     * @param indexes see {@link TableCopy#indexes}
     */
    record Fitted(SchemaObject object, String indexes) {}

    private final CopyScope scope;
    private final TargetObjects objects;
    private final LiveSource source;
    private final Consumer<String> onOmission;
    private final Narrowings narrowings;

    CreateTableAdapter(CopyScope scope, TargetObjects objects, LiveSource source, Consumer<String> onOmission) {
        this.scope = scope;
        this.objects = objects;
        this.source = source;
        this.onOmission = onOmission;
        narrowings = scope.narrowings();
    }

    /** @param large whether it pays to add its indexes after its rows */
    Fitted fit(SchemaObject table, TableDefinition definition, boolean large) {
        TableItems items = new TableItems(table.asLogged(Instant.EPOCH), objects);
        Set<String> ignored = definition.columns().stream()
                .map(ColumnDefinition::name)
                .filter(column -> narrowings.ruleFor(table.name(), column).isLeftOut())
                .collect(Collectors.toSet());
        definition.columns().stream()
                .filter(column -> !ignored.contains(column.name()))
                .forEach(column -> requireExactMembers(table.name(), column));
        List<TableItems.Item> leftOut = new ArrayList<>();
        List<TableItems.Item> indexes = new ArrayList<>();
        for (TableItems.Item item : items.all()) {
            if (item.keyword().isEmpty() && ignored.contains(item.name())) {
                leftOut.add(item);
            } else if (!Collections.disjoint(item.columns(), ignored)) {
                leaveOut(item, definition, "it uses a column of --ignore-column");
                leftOut.add(item);
            } else if (item.parent() != null && !keepsForeignKey(table.name(), item.parent())) {
                leaveOut(
                        item,
                        definition,
                        "the filters keep rows from " + item.parent() + ", or deletes from this table");
                leftOut.add(item);
            } else if (item.keyword().equals("KEY")) {
                indexes.add(item);
            }
        }
        if (!large || scope.isShard(table.name()) || !canAddLater(definition, items)) {
            indexes.clear();
        }
        leftOut.addAll(indexes);
        return new Fitted(
                new SchemaObject(table.type(), table.name(), table.status(), items.without(leftOut)),
                indexes.stream().map(index -> "ADD " + index.sql()).collect(Collectors.joining(", ")));
    }

    /** MySQL 5.7 prints a member's characters beyond U+FFFF as question marks. Only a row shows the real ones. */
    private void requireExactMembers(TableName table, ColumnDefinition column) {
        for (int index = 0; index < column.members().size(); index++) {
            String member = column.members().get(index);
            if (source.version() < 80000
                    && column.collation().maxCharacterBytes() == 4
                    && member.contains("?")
                    && !source.confirmsMember(table, column, index)) {
                throw new StopException(
                        "The source shows member " + (index + 1) + " of column " + column.name() + " of " + table
                                + " with a ?, which may stand for a character that it cannot print there, such as an emoji.",
                        "Create the table on the target beforehand, from the statement that made it.");
            }
        }
    }

    private boolean keepsForeignKey(TableName child, TableName parent) {
        RowRules.OfTable parentRules = scope.rowRules(parent);
        return scope.wants(parent)
                && parentRules.conditions().isEmpty()
                && !parentRules.ignored().contains(RowKind.INSERT)
                && !scope.rowRules(child).ignored().contains(RowKind.DELETE);
    }

    private void leaveOut(TableItems.Item item, TableDefinition table, String why) {
        String remedy = "Change the filters, or create the table on the target beforehand.";
        if (item.keyword().isEmpty() || item.keyword().equals("PRIMARY")) {
            throw new StopException(
                    (item.keyword().isEmpty() ? "Column " + item.name() : "The primary key") + " of " + table.name()
                            + " cannot be created: " + why + ".",
                    remedy);
        }
        boolean keepsDeleted = scope.rowRules(table.name()).ignored().contains(RowKind.DELETE);
        for (ForeignKey key : table.foreignKeys()) {
            boolean same = key.parent().equals(item.parent()) && item.columns().containsAll(key.childColumns());
            if (same && !source.logsCascades() && (key.cascadesUpdate() || (key.cascadesDelete() && !keepsDeleted))) {
                throw new StopException(
                        "Foreign key " + item.name() + " of " + table.name() + " cannot be created: " + why
                                + ". The source does not log its cascades, so the target would miss them.",
                        remedy);
            }
        }
        onOmission.accept((item.keyword().equals("CONSTRAINT") ? "constraint " : "index ") + item.name() + " of "
                + table.name() + ": " + why);
    }

    /** A foreign key or a counter may need an index, and indexes of other kinds would come to stand before these. */
    private static boolean canAddLater(TableDefinition table, TableItems items) {
        List<Integer> primary = table.uniqueKeys().isEmpty()
                ? List.of()
                : table.uniqueKeys().get(0).columns();
        boolean counterNeedsIndex = IntStream.range(0, table.columns().size())
                .anyMatch(column -> table.columns().get(column).filling() == ColumnDefinition.Filling.AUTO_INCREMENT
                        && primary.indexOf(column) != 0);
        return table.transactional()
                && table.foreignKeys().isEmpty()
                && !counterNeedsIndex
                && items.all().stream()
                        .map(TableItems.Item::keyword)
                        .noneMatch(Set.of("FULLTEXT", "SPATIAL")::contains);
    }
}
