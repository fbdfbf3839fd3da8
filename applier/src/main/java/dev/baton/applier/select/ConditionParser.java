package dev.baton.applier.select;

import dev.baton.applier.connection.Sql;
import dev.baton.applier.select.Condition.Comparison;
import dev.baton.applier.select.Condition.Junction;
import dev.baton.applier.select.Condition.Literal;
import dev.baton.applier.select.Condition.Not;
import dev.baton.applier.select.Condition.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the part of SQL that compares columns with constants. A refusal is an {@link IllegalArgumentException}. */
final class ConditionParser {
    private static final int MAX_DEPTH = 100;
    private static final Pattern NUMBER = Pattern.compile("[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?![\\w.])");
    private static final Pattern STRING = Pattern.compile(Sql.STRING);
    private static final Pattern NAME = Pattern.compile("`(?:[^`]++|``)++`|[\\p{L}\\p{M}_$][\\p{L}\\p{M}\\p{N}_$]*+");

    private final String text;
    private int at;

    private ConditionParser(String text) {
        this.text = text;
    }

    static Condition parse(String text) {
        ConditionParser parser = new ConditionParser(text.strip());
        Condition condition = parser.junction(false, 0);
        if (parser.at < parser.text.length()) {
            throw parser.expected("AND, OR or the end");
        }
        return condition;
    }

    private Condition junction(boolean all, int depth) {
        List<Condition> operands = new ArrayList<>();
        do {
            operands.add(all ? operand(depth) : junction(true, depth));
        } while (take(all ? "AND" : "OR"));
        return operands.size() == 1 ? operands.get(0) : new Junction(all, List.copyOf(operands));
    }

    private Condition operand(int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("a condition may be nested " + MAX_DEPTH + " deep at most.");
        } else if (take("NOT")) {
            return new Not(operand(depth + 1));
        } else if (take("(")) {
            Condition inner = junction(false, depth + 1);
            require(")");
            return inner;
        }
        String name = take(NAME);
        if (name == null) {
            throw expected("a column's name");
        }
        return comparison(Sql.unquoteName(name));
    }

    private Condition comparison(String column) {
        if (take("IS")) {
            boolean negated = take("NOT");
            require("NULL");
            return negatedIf(negated, new Comparison(column, Operator.IS_NULL, List.of()));
        } else if (take("<>") || take("!=")) {
            return new Not(withLiteral(column, Operator.IN));
        } else if (take("<=")) {
            return new Not(withLiteral(column, Operator.GREATER));
        } else if (take(">=")) {
            return new Not(withLiteral(column, Operator.LESS));
        } else if (take("<")) {
            return withLiteral(column, Operator.LESS);
        } else if (take(">")) {
            return withLiteral(column, Operator.GREATER);
        }
        return take("=") ? withLiteral(column, Operator.IN) : negatedIf(take("NOT"), worded(column));
    }

    private Condition worded(String column) {
        if (take("LIKE")) {
            return withLiteral(column, Operator.LIKE);
        } else if (take("BETWEEN")) {
            Condition below = withLiteral(column, Operator.LESS);
            require("AND");
            return new Not(new Junction(false, List.of(below, withLiteral(column, Operator.GREATER))));
        } else if (!take("IN")) {
            throw expected("=, <>, <, <=, >, >=, IN, BETWEEN, LIKE or IS");
        }
        require("(");
        List<Literal> literals = new ArrayList<>();
        do {
            literals.add(literal());
        } while (take(","));
        require(")");
        return new Comparison(column, Operator.IN, List.copyOf(literals));
    }

    private static Condition negatedIf(boolean negated, Condition condition) {
        return negated ? new Not(condition) : condition;
    }

    private Condition withLiteral(String column, Operator operator) {
        return new Comparison(column, operator, List.of(literal()));
    }

    private Literal literal() {
        String string = take(STRING);
        if (string != null) {
            return new Literal(Sql.unquoteString(string), true);
        }
        String number = take("TRUE") ? "1" : take("FALSE") ? "0" : take(NUMBER);
        if (number == null) {
            throw expected("a number, or text in quotes,");
        }
        return new Literal(number, false);
    }

    private void require(String token) {
        if (!take(token)) {
            throw expected(token);
        }
    }

    private boolean take(String token) {
        int end = at + token.length();
        boolean found = text.regionMatches(true, at, token, 0, token.length())
                && !(Character.isLetter(token.charAt(0))
                        && end < text.length()
                        && Character.isJavaIdentifierPart(text.charAt(end)));
        if (found) {
            moveTo(end);
        }
        return found;
    }

    private @Nullable String take(Pattern token) {
        Matcher found = token.matcher(text).region(at, text.length());
        if (!found.lookingAt()) {
            return null;
        }
        moveTo(found.end());
        return found.group();
    }

    private void moveTo(int end) {
        at = end;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("the condition needs " + what
                + (at == text.length() ? " at its end." : " where it has: " + text.substring(at)));
    }
}
