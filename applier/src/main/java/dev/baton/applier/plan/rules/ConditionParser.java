package dev.baton.applier.plan.rules;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.Condition.Comparison;
import dev.baton.applier.plan.rules.Condition.Junction;
import dev.baton.applier.plan.rules.Condition.Literal;
import dev.baton.applier.plan.rules.Condition.Not;
import dev.baton.applier.plan.rules.Condition.Operator;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.SqlText;
import java.util.ArrayList;
import java.util.List;

/** Reads the part of SQL that compares columns with constants. A refusal is an {@link IllegalArgumentException}. */
final class ConditionParser {
    private static final int MAX_DEPTH = 100;

    private final SqlText text;
    private final Cursor in;

    private ConditionParser(String condition) {
        text = new SqlText(condition);
        in = text.cursor();
    }

    static Condition parse(String text) {
        ConditionParser parser = new ConditionParser(text.strip());
        Condition condition = parser.junction(false, 0);
        if (!parser.in.atEnd() || parser.atComment()) {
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
        if (atComment()
                || !in.current().isName()
                || Character.isDigit(text.spelling(in.current()).charAt(0))) {
            throw expected("a column's name");
        }
        return comparison(in.nameOf(in.take()));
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
        int start = in.previous().end();
        if (!atComment() && SqlText.isString(text.spelling(in.current()))) {
            return new Literal(Sql.unquoteString(text.spelling(in.take())), true);
        }
        String number = take("TRUE") ? "1" : take("FALSE") ? "0" : atComment() ? null : in.number();
        if (number == null || !number.matches("[-+.\\d]+")) {
            throw expected("a number, or text in quotes,", start);
        }
        return new Literal(number, false);
    }

    private void require(String token) {
        if (!take(token)) {
            throw expected(token);
        }
    }

    /** Takes a keyword, or an operator of one or two marks. */
    private boolean take(String token) {
        return !atComment()
                && (in.accept(token)
                        || (token.length() == 2
                                && !in.current().isName()
                                && in.current().end() == in.following().start()
                                && in.accept(token.substring(0, 1), token.substring(1))));
    }

    /** A comment is refused: a stray {@code #} would drop the rest of a rule in silence. */
    private boolean atComment() {
        return !text.spelling(
                        /* start= */ in.previous().end(),
                        /* end= */ in.current().start())
                .isBlank();
    }

    private IllegalArgumentException expected(String what) {
        return expected(what, in.previous().end());
    }

    private IllegalArgumentException expected(String what, int at) {
        String rest = text.toString().substring(text.spelling(0, at).length()).strip();
        return new IllegalArgumentException(
                "the condition needs " + what + (rest.isEmpty() ? " at its end." : " where it has: " + rest));
    }
}
