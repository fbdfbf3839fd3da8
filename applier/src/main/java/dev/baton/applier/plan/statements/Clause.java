package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One change that an ALTER TABLE or an index statement makes. Names are in lower case.
 *
 * @param sql as it would stand in an ALTER TABLE
 * @param key the same for two clauses that differ only in spelling
 * @param column the one that it adds, drops or changes; or empty
 * @param newName that column's name afterwards, or empty if it has none
 * @param after the column that it is put behind, empty for the first place, or null if no place is given
 * @param subjects the columns and keys that it changes
 * @param words all that may be a name in it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Clause(
        Action action,
        byte[] sql,
        String key,
        String column,
        String newName,
        @Nullable String after,
        @Nullable ColumnSpec spec,
        Set<String> subjects,
        Set<String> words) {
    private static final String PREFIX = "ALTER TABLE d.t ";

    private static final Set<String> RESTRICTING = Set.of("UNIQUE", "PRIMARY", "KEY", "CHECK", "REFERENCES", "SERIAL");

    /** What a clause does, as far as rows can tell. */
    public enum Action {
        ADD_COLUMN,
        DROP_COLUMN,
        /** MODIFY or CHANGE. */
        REDEFINE_COLUMN,
        RENAME_COLUMN,
        SET_DEFAULT,
        /** Adds a constraint, or takes the primary key away. */
        RESTRICT,
        /** CONVERT TO CHARACTER SET. */
        RECODE,
        OTHER
    }

    /** Reads the {@link #sql} of one. */
    public static Clause parse(byte[] sql, Dialect dialect) {
        return allOf(new ByteSink().text(PREFIX).bytes(sql).toArray(), dialect).get(0);
    }

    /** Leaves out ALGORITHM and LOCK, which may not suit a table that holds every shard's rows. */
    public static List<Clause> allOf(byte[] statement, Dialect dialect) {
        return Element.of(new SqlText(statement, dialect)).stream()
                .filter(element -> !element.isMethod())
                .map(Clause::of)
                .toList();
    }

    private static Clause of(Element element) {
        SqlText text = element.text();
        String head = element.verb() + (element.isColumn() ? " COLUMN " : " ");
        String column = element.columnName();
        String newName = element.newColumnName();
        Set<String> subjects = new HashSet<>(element.isColumn() ? List.of(column, newName) : keyNames(element));
        subjects.remove("");
        return new Clause(
                actionOf(element),
                new ByteSink().text(head).bytes(text.bytesOf(element.body())).toArray(),
                head + text.keyOf(element.body()),
                column,
                newName,
                element.definesColumn() ? element.column().after() : null,
                element.definesColumn() ? ColumnSpec.of(element) : null,
                Set.copyOf(subjects),
                element.body().stream()
                        .filter(Token::isName)
                        .map(text::lowerCaseNameOf)
                        .collect(Collectors.toSet()));
    }

    private static Action actionOf(Element element) {
        if (!element.isColumn()) {
            boolean restricts = !element.addedConstraint().isEmpty()
                    || (element.drops() && element.at(0).is("PRIMARY"))
                    || (element.verb().equals("ALTER") && element.last().is("ENFORCED") && element.find("NOT", 0) < 0);
            return element.at(0).is("CONVERT") ? Action.RECODE : restricts ? Action.RESTRICT : Action.OTHER;
        }
        return switch (element.verb()) {
            case "ADD" -> Action.ADD_COLUMN;
            case "DROP" -> Action.DROP_COLUMN;
            case "RENAME" -> Action.RENAME_COLUMN;
            case "ALTER" -> element.at(2).is("DEFAULT") ? Action.SET_DEFAULT : Action.OTHER;
            default -> Action.REDEFINE_COLUMN;
        };
    }

    /** Those before the first bracket. A table option stands for its own name, so that two values keep their order. */
    private static List<String> keyNames(Element element) {
        return element.body().stream()
                .takeWhile(token -> !token.is("("))
                .filter(token -> token.isName() && (token.is("PRIMARY") || !token.in(Element.KEY_WORDS)))
                .map(element.text()::lowerCaseNameOf)
                .toList();
    }

    /** Whether it can refuse rows that the table takes so far. */
    public boolean restricts() {
        return action == Action.RESTRICT
                || (spec != null && RESTRICTING.stream().anyMatch(word -> words.contains(Names.lower(word))));
    }

    /** Whether it affects the order of the columns. */
    public boolean places() {
        return action == Action.ADD_COLUMN || after != null;
    }
}
