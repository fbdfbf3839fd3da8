package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementPlan.Kind;
import dev.baton.applier.plan.statements.StatementPlan.Skip;
import dev.baton.applier.schema.source.TableState;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.applier.schema.sql.ParsedStatement.Trait;
import dev.baton.applier.schema.sql.Renames;
import dev.baton.filters.TableName;
import dev.baton.filters.WorkTable;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps statements from getting round the rules on columns, rows and kinds of change, which act on row images only. */
final class NarrowingGuard {
    private static final String RULES =
            "--ignore-column, --keep-columns, --mask-column, --keep-rows or --ignore-events";

    private final RowAndColumnRules rowAndColumnRules;
    private final TargetObjects target;
    private final SourceTables source;
    private final CreateSelectGuard createSelect;

    NarrowingGuard(TableFilter filter, TargetObjects target, SourceTables source) {
        this.rowAndColumnRules = filter.rowAndColumnRules();
        this.target = target;
        this.source = source;
        createSelect = new CreateSelectGuard(filter, target, source);
    }

    /**
     * Returns null if the statement may run.
     *
     * @param inTransaction whether a BEGIN came before it, as for the row format's CREATE TABLE ... SELECT
     */
    @Nullable
    Skip check(StatementDraft draft, boolean inTransaction) {
        if (rowAndColumnRules.isEmpty() || draft.kind == Kind.TEMPORARY) {
            return null;
        }
        switch (draft.statement.form()) {
            case DML -> draft.sources.forEach(this::refuseWrite);
            case CREATE_TABLE -> create(draft, draft.sources.get(0), inTransaction);
            case ALTER_TABLE, ALTER_AND_RENAME -> {
                return alter(draft, draft.sources.get(0));
            }
            case RENAME -> rename(new Renames(draft.sources).destinations());
            case DROP ->
                draft.sources.stream()
                        .filter(name -> !draft.statement.is(Trait.VIEW))
                        .forEach(this::refuseLoss);
            case DROP_DATABASE -> {
                String database = draft.statement.name().object();
                draft.changed.forEach(table -> refuseLoss(new TableName(database, table.table())));
            }
            default -> {}
        }
        return null;
    }

    private void create(StatementDraft draft, TableName table, boolean inTransaction) {
        TableName template = draft.template();
        if (draft.text.holdsQuery()) {
            refuseWrite(table);
        } else if (inTransaction) {
            createSelect.check(draft);
        } else if (template != null && draft.repeatable && source.table(table) instanceof TableState.Unknown) {
            // The source logs IF NOT EXISTS also where the table was there, and then it inherits nothing.

            requireSameRules(
                    template,
                    table,
                    !rowAndColumnRules.narrows(template) || rowAndColumnRules.treatsAlike(template, table));
        }
    }

    /** In a swap the old table takes its rules along. After any other rename, they would name a table that is gone. */
    private void rename(Map<TableName, TableName> moves) {
        moves.forEach((from, to) -> {
            if (WorkTable.isOne(from)
                    && !WorkTable.isOne(to)
                    && !rowAndColumnRules.rowsOf(to).ignored().isEmpty()) {
                throw new StopException(
                        "An online schema change replaces " + to + " with " + from
                                + ", a copy of the source's rows, but"
                                + " --ignore-events has given the target other rows.",
                        "On the target, give " + from + " the rows that you want to keep. " + StatementAdvice.BY_HAND);
            }
            requireSameRules(from, to, rowAndColumnRules.keepsRules(from, to, moves.containsValue(from)));
        });
    }

    private @Nullable Skip alter(StatementDraft draft, TableName table) {
        boolean truncates = draft.text.cursor().at("TRUNCATE") || draft.text.has(in -> in.at("TRUNCATE", "PARTITION"));
        if (truncates && rowAndColumnRules.ignoresDeletes(table)) {
            return new Skip("--ignore-events leaves out a TRUNCATE of " + table, true);
        } else if (draft.text.has(in -> in.at("DROP", "PARTITION"))) {
            refuseLoss(table);
        } else if (draft.statement.form() == Form.ALTER_AND_RENAME) {
            rename(Map.of(table, draft.sources.get(1)));
        } else if (draft.sources.size() > 1) {
            // It exchanges a partition.
            requireSameRules(table, draft.sources.get(1), rowAndColumnRules.treatsAlike(table, draft.sources.get(1)));
            refuseLoss(table);
        }
        for (Element element : draft.elements()) {
            if (element.renamesColumn()) {
                requireSameRule(table, element.columnName(), element.speltNewName());
            }
        }
        if (rowAndColumnRules.narrows(table)) {
            TableStatement statement = new TableStatement(draft, source, rowAndColumnRules);
            BooleanSupplier hasRows = () -> !target.isEmpty(draft.changed.get(0));
            if (!rowAndColumnRules.rowsOf(table).isEmpty()) {
                KeptRowsGuard.check(statement, rowAndColumnRules.rowsOf(table), hasRows);
            }
            if (rowAndColumnRules.hasMasks(table)) {
                new MaskGuard(rowAndColumnRules, statement, hasRows).check();
            }
        }
        return null;
    }

    private void refuseWrite(TableName table) {
        if (rowAndColumnRules.narrows(table)) {
            throw new StopException(
                    "A statement writes to " + table + ", and " + RULES + " can be kept only for rows.",
                    "Use binlog_format=ROW on the source. " + StatementAdvice.BY_HAND);
        }
    }

    private void refuseLoss(TableName table) {
        // A work table holds no rows to keep, since the swap stops for them.
        if (rowAndColumnRules.ignoresDeletes(table) && !WorkTable.isOne(table)) {
            throw new StopException(
                    "A statement would remove rows of " + table + ", whose deletes --ignore-events leaves out.",
                    "Keep on the target what you need. " + StatementAdvice.BY_HAND);
        }
    }

    private static void requireSameRules(TableName from, TableName to, boolean same) {
        if (!same) {
            throw new StopException(
                    "A statement moves the rows of " + from + " to " + to + ", for which " + RULES + " says otherwise.",
                    "Give both names the same rules, and bring the rows on the target in line with them.");
        }
    }

    private void requireSameRule(TableName table, String from, String to) {
        ColumnRule before = rowAndColumnRules.ruleFor(table, from);
        ColumnRule after = rowAndColumnRules.ruleFor(table, to);
        if (!before.equals(after) && !(before.isLeftOut() && after.isLeftOut())) {
            throw new StopException(
                    "A statement renames column " + from + " of " + table + " to " + to + ", and "
                            + (before.hides() ? before : after).option() + " covers only one of the names.",
                    "Add a rule for the other name.");
        }
    }
}
