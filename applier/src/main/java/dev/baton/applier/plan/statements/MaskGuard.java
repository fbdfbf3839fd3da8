package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.masks.ColumnMask;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.sql.ColumnSyntax;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Token;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Keeps an ALTER TABLE from leaving the rows on the target with other values than the masks would give them. The server
 * converts and fills columns itself then, and no row image passes the masks.
 */
record MaskGuard(RowAndColumnRules rules, TableStatement statement, BooleanSupplier hasRows) {
    private static final String COPY_AGAIN = "Have the table copied again: drop it on the target, catch up once with"
            + " --replicate-ignore-table for it, and then run without that option.";

    /** Stops, or gives an added column its mask as its default. */
    void check() {

        HiddenColumns after = statement.hiddenAfter;
        for (Element element : statement.elements) {
            String name = element.newColumnName();
            if (!element.definesColumn() || after.isLeftOut(name)) {
                continue;
            }
            if (element.adds()) {
                add(element, name);
            } else if (statement.hiddenBefore.isHidden(element.columnName()) && !after.isHidden(name)) {
                throw new StopException(
                        "Column " + name + " of " + statement.table
                                + " was generated from a masked column, and would keep those values unmasked.",
                        "Mask it, or leave it out.");
            } else {
                change(element.columnName(), name);
            }
        }
        if (statement.text.has(in -> in.at("CONVERT", "TO"))) {
            if (statement.before == null && hasRows.getAsBoolean()) {
                throw refusal("converts columns whose types baton does not know");
            }
            statement.columnsBefore().stream()
                    .map(SourceTable.Column::lowerCaseName)
                    .filter(name -> statement.elements.stream()
                            .noneMatch(element -> element.columnName().equals(name)))
                    .forEach(name -> change(name, name));
        }
        if (statement.text.has(in -> in.at("TRUNCATE", "PARTITION") || in.at("EXCHANGE", "PARTITION"))
                && mayMoveRows()) {
            throw refusal("takes the rows of a partition, and the masks may have put others there");
        }
    }

    private void change(String oldName, String name) {
        ColumnRule rule = rules.ruleFor(statement.table, name);
        SourceTable.Column was = statement.columnBefore(oldName);
        SourceTable.Column is = statement.columnAfter(name);
        if (rule instanceof ColumnRule.Null && is != null && !is.nullable()) {
            throw notNull(name);
        } else if (rule instanceof ColumnRule.Hash
                && (was == null || is == null || !ColumnMask.hashesAlike(was.definition(), is.definition()))
                && hasRows.getAsBoolean()) {
            throw refusal("changes the type, length or collation of " + name + ", and so the hashes of its values");
        }
    }

    private void add(Element element, String name) {
        ColumnRule rule = rules.ruleFor(statement.table, name);
        ColumnSyntax column = element.column();
        if (column.autoIncrement() && (rule.hides() || mayMoveRows()) && hasRows.getAsBoolean()) {
            throw refusal("numbers the rows in " + name + ", and the masks would give them other numbers");
        } else if (!column.expression().isEmpty()) {
            return;
        }
        if (rule instanceof ColumnRule.Null) {
            if (column.saysNotNull()) {
                throw notNull(name);
            }
            setDefault(element, "NULL");
        } else if (rule instanceof ColumnRule.Constant constant) {
            String value = Sql.text(Sql.unquoteString(constant.literal()));
            // These types take a default only as an expression.
            setDefault(element, column.type().matches(".*(text|blob|json)") ? "(" + value + ")" : value);
        } else if (rule instanceof ColumnRule.Hash && !hashesToItself(column) && hasRows.getAsBoolean()) {
            throw refusal("fills " + name + " with a default that is not masked");
        }
    }

    private boolean hashesToItself(ColumnSyntax column) {
        List<Token> value = column.defaultValue();
        String text = value.isEmpty() ? "" : new String(statement.text.bytesOf(value), UTF_8);
        return text.matches("(?i)|NULL|''|\"\"")
                || (column.type().matches(".*int|decimal") && text.matches("'?0(\\.0*)?'?"));
    }

    private void setDefault(Element element, String value) {
        List<Token> given = element.column().defaultValue();
        if (given.isEmpty()) {
            int place = Math.max(element.find("AFTER", 2), element.find("FIRST", 2));
            statement.text.addAt(
                    place < 0 ? element.end() : element.at(place - 1).end(), "DEFAULT " + value);
        } else {
            statement.text.replace(given.get(0), given.get(given.size() - 1), value);
        }
    }

    /** Whether the masks may give the rows another order, or other partitions. Those go by a part of the primary key. */
    private boolean mayMoveRows() {
        List<String> key = statement.before == null ? List.of() : statement.before.primaryKey();
        return key.isEmpty()
                || key.stream()
                        .anyMatch(
                                column -> rules.ruleFor(statement.table, column).hides());
    }

    private StopException notNull(String column) {
        return new StopException(
                "A statement makes column " + column + " of " + statement.table
                        + " NOT NULL, and --mask-column masks it with NULL.",
                "Run it on the target without NOT NULL, and go on with --in-doubt=applied.");
    }

    private StopException refusal(String clause) {
        return new StopException(
                "A statement on " + statement.table + ", which has masked columns, " + clause + ".", COPY_AGAIN);
    }
}
