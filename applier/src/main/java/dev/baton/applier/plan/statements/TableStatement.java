package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CREATE TABLE, ALTER TABLE or index statement, in the source's names, with the table before and after it. */
final class TableStatement {
    static final String USES_COLUMN = "it uses a column that the rules leave out";

    final EditedText text;
    /** Where the text names the table. */
    final Name spelt;

    final TableName table;
    final boolean creates;
    final List<Element> elements;
    /** Null for a CREATE, or if it is not known. */
    final @Nullable SourceTable before;
    /** Null if it is not known. */
    final @Nullable SourceTable after;

    final HiddenColumns hiddenBefore;
    final HiddenColumns hiddenAfter;
    private final StatementDraft draft;
    private final SourceTables source;

    TableStatement(StatementDraft draft, SourceTables source, RowAndColumnRules rules) {
        this.draft = draft;
        this.source = source;
        text = draft.text;
        spelt = draft.statement.name();
        table = draft.subject();
        creates = draft.statement.form() == Form.CREATE_TABLE;
        elements = draft.elements().stream()
                .takeWhile(element -> !element.changesOnlyStorage())
                .toList();
        before = creates ? null : source.definition(table);
        after = definitionAfter();
        hiddenBefore = HiddenColumns.of(rules, table, before);
        hiddenAfter = hiddenBefore.after(elements, creates);
    }

    private @Nullable SourceTable definitionAfter() {
        SourceSchema alone = new SourceSchema(false, false);
        if (before != null) {
            alone.put(table, before);
        } else if (creates) {
            // Of a new table only the keys are asked for, so any collation will do.
            alone.put(table.database(), new SourceSchema.Database(Collation.BINARY, true));
        }
        SchemaChange change = SchemaChange.of(StatementContext.logged(draft.query, draft.sourceVersion), alone);
        boolean moves = draft.statement.form() == Form.ALTER_AND_RENAME;
        TableName name = moves ? draft.onSource(draft.statement.names().get(1)) : table;
        return change.tables().get(name) instanceof SourceTable known ? known : null;
    }

    List<SourceTable.Column> columnsBefore() {
        return before == null ? List.of() : before.columns();
    }

    SourceTable.@Nullable Column columnBefore(String name) {
        return before == null ? null : before.column(name);
    }

    SourceTable.@Nullable Column columnAfter(String name) {
        return after == null ? null : after.column(name);
    }

    boolean sourceLogsCascades() {
        return source.logsCascades(draft.sourceVersion);
    }

    /** Tells the user of a part of the table that is left out though no rule names it. */
    void noteOmission(String part, String why) {
        draft.omissions.add(part + " of " + table + ": " + why);
    }

    StopException cannotCreate(String part, String why) {
        return new StopException(
                part + " of " + table + " cannot be created: " + why + ".",
                "Change the rules, or give the target its own version of the table. For a logged statement, then go on with --in-doubt=applied.");
    }
}
