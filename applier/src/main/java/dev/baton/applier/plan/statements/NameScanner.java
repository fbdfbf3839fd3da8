package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.DmlParser;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the names in any statement or stored body, and tells from the words before each whether it may be a table's. */
final class NameScanner {
    private static final Set<String> BEFORE_ONE_TABLE = Set.of(
            "INTO", "INSERT", "REPLACE", "REFERENCES", "TRUNCATE", "CALL", "EXISTS", "VIEW", "TO", "RENAME", "TRIGGER");
    private static final Set<String> BEFORE_TABLES =
            Set.of("FROM", "JOIN", "UPDATE", "DELETE", "USING", "TABLE", "TABLES");
    private static final Set<String> AFTER_TABLES =
            Set.of("SELECT", "SET", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "VALUES", "WINDOW", "DUPLICATE", ";");
    private static final Set<String> FUNCTIONS_WITH_FROM = Set.of("EXTRACT", "TRIM", "SUBSTRING", "SUBSTR");

    /** What one level of brackets is in the middle of. */
    private enum Clause {
        TABLES,
        FUNCTION_WITH_FROM,
        OTHER
    }

    /**
     * One name.
     *
     * @param name the object that its first one or two parts name
     * @param parts all its dotted parts
     * @param called whether it follows CALL or stands before a bracket
     */
    record Mention(Name name, List<Token> parts, boolean inTablePlace, boolean called) {
        Token last() {
            return parts.get(parts.size() - 1);
        }
    }

    private final Cursor in;
    private final Deque<Clause> outer = new ArrayDeque<>();
    private Clause clause = Clause.OTHER;
    private boolean tableExpected;
    private int endOfLastTable = -1;

    private NameScanner(Cursor in) {
        this.in = in;
    }

    static void scan(SqlText text, Consumer<Mention> each) {
        new NameScanner(text.cursor()).scan(each);
    }

    /** Every name in a table's place. Some are keywords or columns, but no table is missed. */
    static List<Name> tablesIn(SqlText text) {
        List<Name> tables = new ArrayList<>();
        scan(text, mention -> {
            if (mention.inTablePlace) {
                tables.add(mention.name);
            }
        });
        return tables;
    }

    /** Every name that may be that of a routine which is called. */
    static Set<TableName> callsIn(SqlText text, String defaultDatabase) {
        Set<TableName> calls = new LinkedHashSet<>();
        scan(text, mention -> {
            if (mention.called) {
                calls.add(mention.name.in(defaultDatabase));
            }
        });
        return calls;
    }

    private void scan(Consumer<Mention> each) {
        while (!in.atEnd()) {
            boolean inTablePlace = tableExpected;
            boolean afterCall = in.previous().is("CALL");
            follow();
            if (in.current().isName()) {
                List<Token> parts = in.dottedParts();
                endOfLastTable = inTablePlace ? in.previous().end() : endOfLastTable;
                each.accept(new Mention(in.name(parts), parts, inTablePlace, afterCall || in.at("(")));
            } else {
                in.take();
            }
        }
    }

    /** Works out from the current token whether the next is in a table's place. */
    private void follow() {
        Token token = in.current();
        Token previous = in.previous();
        if (token.is("(")) {
            outer.push(clause);
            if (previous.in(FUNCTIONS_WITH_FROM)) {
                clause = Clause.FUNCTION_WITH_FROM;
            } else {
                // INSERT(...), REPLACE(...) and TRUNCATE(...) are functions.
                tableExpected &= !previous.in(BEFORE_ONE_TABLE);
                clause = tableExpected ? Clause.TABLES : Clause.OTHER;
            }
        } else if (token.is(")")) {
            clause = outer.isEmpty() ? Clause.OTHER : outer.pop();
            tableExpected = false;
        } else if (clause == Clause.FUNCTION_WITH_FROM || previous.is("FOR") || previous.is("KEY")) {
            tableExpected = false;
        } else if (token.in(BEFORE_TABLES) || token.in(AFTER_TABLES)) {
            tableExpected = token.in(BEFORE_TABLES);
            clause = tableExpected ? Clause.TABLES : Clause.OTHER;
        } else if (token.is(",") || token.is("STRAIGHT_JOIN")) {
            tableExpected = clause == Clause.TABLES;
        } else if (token.is("LIKE")) {
            // CREATE TABLE t LIKE u and CREATE TABLE t (LIKE u), but not the operator.
            tableExpected = previous.is("(") || previous.end() == endOfLastTable;
        } else if (!token.in(DmlParser.MODIFIERS)) {
            tableExpected = token.in(BEFORE_ONE_TABLE) || token.is("OJ");
        }
    }
}
