package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.DdlAdapter;
import dev.baton.applier.plan.statements.EditedText;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Name;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes the CREATE TABLE of a copy: as the {@link DdlAdapter} has it, without the indexes that are better added later. */
record CreateTableAdapter(CopyScope scope, DdlAdapter adapter, LiveSource source, Consumer<String> onOmission) {
    /**
     * A table that is ready to be created.
     *
     * @param indexes see {@link TableCopy#indexes}
     */
    record Fitted(SchemaObject object, String indexes) {}

    /** @param large whether it pays to add its indexes after its rows */
    Fitted fit(SchemaObject table, TableDefinition definition, boolean large) {
        definition.columns().stream()
                .filter(column -> !scope.rowAndColumnRules()
                        .ruleFor(table.name(), column.name())
                        .isLeftOut())
                .forEach(column -> requireExactMembers(table.name(), column));
        EditedText text = requireNonNull(
                adapter.adapt(table.asLogged(Instant.EPOCH), source.version(), other -> false, onOmission));
        Name name = text.parse().name();
        List<Element> elements = Element.of(text, name);
        List<Element> later = large && !scope.isShard(table.name()) && canAddLater(definition, elements)
                ? elements.stream().filter(element -> element.at(0).is("KEY")).toList()
                : List.of();
        text.cutElements(name, later);
        return new Fitted(
                new SchemaObject(table.type(), table.name(), table.status(), text.edited()),
                later.stream()
                        .map(index -> "ADD " + new String(text.bytesOf(index.body()), UTF_8))
                        .collect(Collectors.joining(", ")));
    }

    /** Where the source shows a member's characters beyond U+FFFF only as question marks, a row must show the real ones. */
    private void requireExactMembers(TableName table, ColumnDefinition column) {
        for (int index = 0; index < column.members().size(); index++) {
            String member = column.members().get(index);
            if ((source.version() < 80000 || column.hidesMembers())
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

    /** A foreign key or an AUTO_INCREMENT column may need an index, and indexes of other kinds would come to stand before these. */
    private static boolean canAddLater(TableDefinition table, List<Element> elements) {
        List<Integer> primary = table.uniqueKeys().isEmpty()
                ? List.of()
                : table.uniqueKeys().get(0).columns();
        boolean counterNeedsIndex = IntStream.range(0, table.columns().size())
                .anyMatch(column -> table.columns().get(column).filling() == ColumnDefinition.Filling.AUTO_INCREMENT
                        && primary.indexOf(column) != 0);
        return table.transactional()
                && table.foreignKeys().isEmpty()
                && !counterNeedsIndex
                && elements.stream().noneMatch(element -> element.at(0).in(Set.of("FULLTEXT", "SPATIAL")));
    }
}
