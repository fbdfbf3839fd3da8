package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A CREATE TABLE, ALTER TABLE or index statement, in the source's names.
 *
 * @param spelt where the text names the table
 * @param before the source's table before the statement; null for a CREATE, or if it is not known
 * @param after null if it is not known
 */
record TableStatement(
        EditedText text,
        Name spelt,
        TableName table,
        boolean creates,
        List<Element> elements,
        @Nullable SourceTable before,
        @Nullable SourceTable after) {
    static TableStatement of(StatementDraft draft, SourceTables source) {
        List<Name> names = draft.statement.names();
        TableName table = names.get(0).in(draft.sourceDatabase);
        boolean creates = draft.statement.form() == ParsedStatement.Form.CREATE_TABLE;
        SourceTable before = creates ? null : source.definition(table);
        SourceSchema alone = new SourceSchema(false, false);
        if (before != null) {
            alone.put(table, before);
        } else if (creates) {
            // Of a new table only the keys are asked for, so any collation will do.
            alone.put(table.database(), new SourceSchema.Database(Collation.BINARY, true));
        }
        boolean moves = draft.statement.form() == ParsedStatement.Form.ALTER_AND_RENAME;
        TableState after = SchemaChange.of(StatementContext.logged(draft.query, draft.sourceVersion), alone)
                .tables()
                .get(moves ? names.get(1).in(draft.sourceDatabase) : table);
        return new TableStatement(
                draft.text,
                names.get(0),
                table,
                creates,
                Element.of(draft.text, names.get(0)).stream()
                        .takeWhile(element -> !element.changesOnlyStorage())
                        .toList(),
                before,
                after instanceof SourceTable known ? known : null);
    }

    List<SourceTable.Column> columnsBefore() {
        return before == null ? List.of() : before.columns();
    }
}
