package dev.baton.applier.plan.statements;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.sql.Reference;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link TableAdapter} for constraints, and for changes to any key. The server numbers the constraints that a
 * statement does not name, so those that follow one that is left out get the source's names.
 */
final class KeyAdapter {
    private static final Set<String> KEY_KINDS = Set.of("INDEX", "KEY", "FOREIGN", "CHECK", "CONSTRAINT");
    private static final String FOREIGN_KEY_MARK = "_ibfk_";
    private static final String CHECK_MARK = "_chk_";

    private final TableStatement statement;
    private final EditedText text;
    private final TableName table;
    private final TableFilter filter;
    private final TargetTableItems target;
    private final IndexAdapter indexes;
    private final List<SourceTable.ForeignKey> oldForeignKeys;
    private final List<String> additions = new ArrayList<>();
    private final Set<List<String>> leftOutForeignKeys = new HashSet<>();

    private int foreignKeyNumber;
    private int checkNumber;
    private boolean skippedForeignKey;
    private boolean skippedCheck;

    KeyAdapter(TableStatement statement, TableFilter filter, TargetTableItems target) {
        this.statement = statement;
        this.filter = filter;
        this.target = target;
        text = statement.text;
        table = statement.table;
        indexes = new IndexAdapter(statement, target);
        oldForeignKeys = statement.before == null ? List.of() : statement.before.foreignKeys();
        skippedForeignKey = oldForeignKeys.stream().anyMatch(this::wasLeftOut);
        foreignKeyNumber = statement.before == null ? 0 : statement.before.lastForeignKeyNumber(table);
    }

    /**
     * To be asked of each element in turn. It edits the keys that stand in a column's definition.
     *
     * @param columnStays false if the element is a column that is left out
     */
    boolean keeps(Element element, boolean columnStays) {
        KeySyntax key = element.addedKey();
        if (element.definesColumn()) {
            adaptInline(element, columnStays);
        } else if (key != null) {
            return switch (key.kind()) {
                case CHECK -> keepsCheck(element, element.find("CHECK", 0), true);
                case FOREIGN -> keepsForeignKey(element, key);
                default -> keepsIndex(element, key);
            };
        } else if (!element.isColumn()
                && !element.verb().isEmpty()
                && element.at(0).in(KEY_KINDS)) {
            return keepsChangeOfKey(element);
        }
        return true;
    }

    private void adaptInline(Element element, boolean columnStays) {
        if (element.column().unique()) {
            indexes.adaptInline(element);
        }
        for (int at = element.find("CHECK", 1); at > 0; at = element.find("CHECK", at + 1)) {
            if (!keepsCheck(element, at, columnStays)) {
                text.cutAttribute(element, at);
            }
        }
        Reference reference = element.column().reference();
        if (reference != null) {
            String column = element.newColumnName();
            String name = table.table() + FOREIGN_KEY_MARK + ++foreignKeyNumber;
            if (!keepsForeignKey(name, List.of(column), reference)) {
                text.cutAttribute(element, "REFERENCES");
            } else if (skippedForeignKey) {
                // Only a foreign key of its own can have a name.
                Cursor in =
                        text.cursorAt(element.at(element.find("REFERENCES", 1)).start());
                int start = in.current().start();
                Reference.parse(in);
                additions.add("CONSTRAINT " + Sql.name(name) + " FOREIGN KEY (" + Sql.name(column) + ") "
                        + text.spelling(start, in.previous().end()));
                text.cutAttribute(element, "REFERENCES");
            }
        }
    }

    /** Masked values would fail it too. */
    private boolean keepsCheck(Element element, int word, boolean columnStays) {
        boolean named = element.at(word - 2).is("CONSTRAINT");
        String name = named ? text.nameOf(element.at(word - 1)) : table.table() + CHECK_MARK + ++checkNumber;
        if (!columnStays
                || text.namesIn(element.bracketAt(word + 1)).stream().anyMatch(statement.hiddenAfter::isHidden)) {
            skippedCheck = true;
            return leaveOut(
                    named || statement.creates ? "constraint " + name : "a CHECK",
                    "it uses a column that the rules hide");
        }
        if (!named && skippedCheck && statement.creates) {
            name(element, word, name);
        }
        return true;
    }

    private boolean keepsForeignKey(Element element, KeySyntax key) {
        boolean named = !key.constraint().isEmpty();
        String name = named ? key.constraint() : table.table() + FOREIGN_KEY_MARK + ++foreignKeyNumber;
        boolean kept = keepsForeignKey(
                name, key.parts().stream().map(KeySyntax.Part::column).toList(), requireNonNull(key.reference()));
        if (kept && !named && skippedForeignKey && (statement.creates || statement.before != null)) {
            name(element, element.find("FOREIGN", 0), name);
        }
        return kept;
    }

    private void name(Element element, int word, String constraint) {
        String label = element.at(word - 1).is("CONSTRAINT") ? "" : "CONSTRAINT ";
        text.replace(
                element.at(word),
                label + Sql.name(constraint) + " " + element.at(word).key());
    }

    private boolean keepsForeignKey(String name, List<String> columns, Reference reference) {
        String why = whyLeftOut(
                statement.hiddenAfter, columns, reference.parent().in(table.database()), reference.columns());
        if (why == null) {
            return true;
        }
        boolean getsDeletes = !filter.rowAndColumnRules().ignoresDeletes(table);
        boolean deletes = reference.onDelete().equals("CASCADE") && getsDeletes;
        boolean updates =
                (!reference.onUpdate().isEmpty() || (reference.onDelete().startsWith("SET") && getsDeletes))
                        && !columns.stream().allMatch(statement.hiddenAfter::isLeftOut);
        if ((deletes || updates) && !statement.sourceLogsCascades()) {
            throw statement.cannotCreate(
                    "Foreign key " + name,
                    why + ". The source does not log its cascades, so the target would miss them");
        }
        skippedForeignKey = true;
        leftOutForeignKeys.add(columns);
        return leaveOut("constraint " + name, why);
    }

    private boolean wasLeftOut(SourceTable.ForeignKey key) {
        return whyLeftOut(statement.hiddenBefore, key.columns(), key.parent(), key.parentColumns()) != null;
    }

    private @Nullable String whyLeftOut(
            HiddenColumns hidden, List<String> columns, TableName parent, List<String> parentColumns) {
        RowAndColumnRules rules = filter.rowAndColumnRules();
        RowRules.OfTable parentRules = rules.rowsOf(parent);
        if (columns.stream().anyMatch(hidden::isLeftOut)
                || parentColumns.stream()
                        .anyMatch(column -> rules.ruleFor(parent, column).isLeftOut())) {
            return TableStatement.USES_COLUMN;
        } else if (!filter.decide(parent).applies()
                || !parentRules.conditions().isEmpty()
                || parentRules.ignored().contains(RowKind.INSERT)) {
            return "the filters keep rows from " + parent;
        }
        return rules.ignoresDeletes(table) ? "--ignore-events keeps deletes from this table" : null;
    }

    private boolean keepsIndex(Element element, KeySyntax key) {
        String leftOut = indexes.adapt(element, key);
        if (leftOut != null && key.kind() == KeySyntax.Kind.PRIMARY) {
            throw statement.cannotCreate("The primary key", TableStatement.USES_COLUMN);
        }
        return leftOut == null || leaveOut("index " + leftOut, TableStatement.USES_COLUMN);
    }

    /** For a DROP, ALTER or RENAME of an index or a constraint. */
    private boolean keepsChangeOfKey(Element element) {
        String kind = element.at(0).key();
        String name = text.lowerCaseNameOf(element.at(kind.equals("FOREIGN") ? 2 : 1));
        // A shard's key may be missing because another shard has dropped it, or has another name under a route.
        boolean excused = !filter.rules().routing().isShard(table)
                || indexes.wasLeftOut(name)
                || oldForeignKeys.stream().anyMatch(key -> key.name().equals(name) && wasLeftOut(key))
                || (kind.equals("CHECK")
                        && filter.rowAndColumnRules().hasColumnRules(table)
                        && !name.contains(CHECK_MARK));
        return !excused
                || !target.lacksKey(kind, name)
                || leaveOut("the " + element.verb() + " of key " + name, "the target does not have it");
    }

    /** The items that the target needs beside those in the text, once all elements are seen. */
    List<String> additions() {
        // On a shard's table, another shard may have added an index already.
        boolean mayDrop = (statement.hiddenBefore.leavesAnyOut() || skippedForeignKey)
                && !filter.rules().routing().isShard(table);
        List<String> dropped = mayDrop ? indexes.inTheWay() : List.of();
        return Stream.concat(
                        dropped.stream().map(name -> "DROP KEY " + Sql.name(name)),
                        Stream.concat(additions.stream(), indexes.additions(leftOutForeignKeys, dropped).stream())
                                .map(key -> statement.creates ? key : "ADD " + key))
                .toList();
    }

    private boolean leaveOut(String what, String why) {
        statement.noteOmission(what, why);
        return false;
    }
}
