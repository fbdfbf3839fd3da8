package dev.baton.applier.plan.statements;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.DmlParser;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Applies {@code replicate-rewrite-db} to the qualified names in a statement, stored bodies included.
 *
 * <p>{@code a.b} is either database.table or table.column. It can be the second only if the statement also has a table
 * or an alias called {@code a}; only then does its place have to decide.
 */
final class DatabaseRewriter {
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

    private record Qualifier(Token token, String name, boolean surelyDatabase) {}

    private final Cursor in;
    private final Deque<Clause> outer = new ArrayDeque<>();
    private Clause clause = Clause.OTHER;
    private boolean tableExpected;
    private int endOfLastTable = -1;

    private DatabaseRewriter(Cursor in) {
        this.in = in;
    }

    /** @param known names that the parser found to be objects */
    static void rewrite(EditedText text, List<Name> known, Filter rules) {
        Set<Integer> knownStarts = new HashSet<>();
        known.stream().filter(name -> name.database() != null).forEach(name -> knownStarts.add(name.start()));
        Set<String> possibleTables = new HashSet<>(Set.of("new", "old"));
        for (Qualifier qualifier : new DatabaseRewriter(text.cursor()).qualifiers(rules, possibleTables)) {
            if (qualifier.surelyDatabase()
                    || knownStarts.contains(qualifier.token().start())
                    || possibleTables.stream().noneMatch(qualifier.name()::equalsIgnoreCase)) {
                text.replace(qualifier.token(), Sql.name(rules.rewrite(qualifier.name())));
            }
        }
    }

    /** Every name in a table's place. Some are keywords or columns, but no table is missed. */
    static List<Name> tablesIn(EditedText text) {
        DatabaseRewriter walk = new DatabaseRewriter(text.cursor());
        List<Name> tables = new ArrayList<>();
        while (!walk.in.atEnd()) {
            boolean inTablePlace = walk.tableExpected;
            walk.follow();
            if (!walk.in.current().isName()) {
                walk.in.take();
                continue;
            }
            Name name = walk.in.name();
            if (inTablePlace) {
                tables.add(name);
            }
        }
        return tables;
    }

    /** Every name that may be that of a routine which is called. */
    static Set<TableName> callsIn(EditedText text, String defaultDatabase) {
        Set<TableName> calls = new LinkedHashSet<>();
        for (Cursor in = text.cursor(); !in.atEnd(); ) {
            boolean called = in.accept("CALL");
            if (!in.current().isName()) {
                in.take();
                continue;
            }
            Name name = in.name();
            if (called || in.at("(")) {
                calls.add(name.in(defaultDatabase));
            }
        }
        return calls;
    }

    private List<Qualifier> qualifiers(Filter rules, Set<String> possibleTables) {
        List<Qualifier> qualifiers = new ArrayList<>();
        while (!in.atEnd()) {
            boolean inTablePlace = tableExpected;
            follow();
            if (!in.current().isName()) {
                in.take();
                continue;
            }
            List<Token> parts = in.dottedParts();
            Token last = parts.get(parts.size() - 1);
            if (inTablePlace) {
                endOfLastTable = last.end();
            }
            if (isRewritten(in.nameOf(last), rules)) {
                possibleTables.add(in.nameOf(last));
            }
            String first = in.nameOf(parts.get(0));
            boolean number =
                    parts.get(0).type() == Token.Type.WORD && first.chars().allMatch(Character::isDigit);
            if (parts.size() > 1 && !number && isRewritten(first, rules)) {
                boolean surely = parts.size() > 2 || in.at("(") || (inTablePlace && !last.is("*"));
                qualifiers.add(new Qualifier(parts.get(0), first, surely));
            }
        }
        return qualifiers;
    }

    private static boolean isRewritten(String name, Filter rules) {
        return !rules.rewrite(name).equals(rules.fold(name));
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
