package dev.baton.applier.schema.sql;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.filters.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Walks a statement's tokens, with a look at the one before and the one after. At the end it stays there. */
public final class Cursor {
    private static final Set<String> LITERAL_MARKS = Set.of("X", "B", "N", "DATE", "TIME", "TIMESTAMP");
    private static final Set<String> BEFORE_NO_COLUMN = Set.of("AS", "USING", "COLLATE", "CHARSET", "SET", "RETURNING");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    private static final Pattern NUMBER_START = Pattern.compile("[-+]?(\\.|(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d*)?)?");

    private final SqlText text;
    private final Supplier<Token> tokens;
    private Token previous = new Token(Token.Type.OTHER, 0, 0, "");
    private Token current;
    private Token following;

    /** Collects the tokens of a {@link #value}. */
    private @Nullable List<Token> taken;

    Cursor(SqlText text, Supplier<Token> tokens) {
        this.text = text;
        this.tokens = tokens;
        current = tokens.get();
        following = tokens.get();
    }

    public Token previous() {
        return previous;
    }

    public Token current() {
        return current;
    }

    public Token following() {
        return following;
    }

    public boolean atEnd() {
        return current.isEnd();
    }

    public boolean at(String key) {
        return current.is(key);
    }

    public boolean at(String key, String next) {
        return current.is(key) && following.is(next);
    }

    /** Whether the current token of an expression is a name, and not that of a function, a table, an alias or a type. */
    public boolean mayNameColumn() {
        return current.isName() && !previous.in(BEFORE_NO_COLUMN) && !following.is("(") && !following.is(".");
    }

    public Token take() {
        Token token = current;
        if (!atEnd()) {
            if (taken != null) {
                taken.add(token);
            }
            previous = current;
            current = following;
            following = tokens.get();
        }
        return token;
    }

    public boolean accept(String key) {
        boolean found = at(key);
        if (found) {
            take();
        }
        return found;
    }

    public boolean accept(String key, String next) {
        return at(key, next) && accept(key) && accept(next);
    }

    /** @throws IllegalArgumentException if something else stands here */
    public void require(String key) {
        if (!accept(key)) {
            throw unknown();
        }
    }

    /** The failure for a token that a parser does not expect. It shows no string, which may be a secret. */
    public IllegalArgumentException unknown() {
        String what = atEnd() ? "an end" : current.type() == Token.Type.STRING ? "a string" : text.spelling(current);
        return new IllegalArgumentException("baton does not know " + what + " there");
    }

    public void skipAll(Set<String> keys) {
        while (current.in(keys)) {
            take();
        }
    }

    /** Takes the tokens of a number: its sign, point and exponent are each their own. Returns null if none stands here. */
    public @Nullable String number() {
        String number = "";
        while (!atEnd()
                && (number.isEmpty() || previous.end() == current.start())
                && NUMBER_START.matcher(number + text.spelling(current)).matches()) {
            number += text.spelling(take());
        }
        return NUMBER.matcher(number).matches() ? number : null;
    }

    /** Takes a literal, a word, a call or a bracket, as may follow DEFAULT. */
    public List<Token> value() {
        List<Token> value = new ArrayList<>();
        taken = value;
        skipAll(Set.of("+", "-"));
        if (current.type() == Token.Type.WORD && current.key().startsWith("_")) {
            take(); // the literal's character set
        }
        if (current.type() == Token.Type.STRING
                || (current.in(LITERAL_MARKS) && following.type() == Token.Type.STRING)) {
            do {
                take();
            } while (current.type() == Token.Type.STRING);
        } else if (number() == null) {
            skipTerm();
            if (previous.isName() && at("(")) {
                skipTerm();
            }
        }
        taken = null;
        return List.copyOf(value);
    }

    /** Takes CHARACTER SET, in any of its spellings. */
    public boolean acceptCharset() {
        return accept("CHARSET") || accept("CHARACTER", "SET") || accept("CHAR", "SET");
    }

    /** Takes a name whose case does not matter. That of a character set or an engine may be a string. */
    public String lowerCaseName() {
        Token token = take();
        String name = text.nameOf(token);
        return Names.lower(
                token.type() == Token.Type.STRING && SqlText.isString(name) ? Sql.unquoteString(name) : name);
    }

    /** Skips one token, or a whole bracket. */
    public void skipTerm() {
        int depth = 0;
        do {
            Token token = take();
            if (token.is("(")) {
                depth++;
            } else if (token.is(")")) {
                depth--;
            }
        } while (depth > 0 && !atEnd());
    }

    /** Moves to the first of these that is outside all brackets, or to the end. */
    public void skipTo(Set<String> keys) {
        while (!atEnd() && !current.in(keys)) {
            skipTerm();
        }
    }

    /** Takes CURRENT_USER, with its brackets if it has any. */
    public boolean acceptCurrentUser() {
        boolean found = accept("CURRENT_USER");
        if (found) {
            accept("(", ")");
        }
        return found;
    }

    public String nameOf(Token token) {
        return text.nameOf(token);
    }

    /** Takes a name with all its dotted parts, of which any may be {@code *}. */
    public List<Token> dottedParts() {
        if (!current.isName() && !at("*")) {
            throw new StopException(
                    "A statement has no name at byte " + current.start() + ", where one is expected.", SqlText.BY_HAND);
        }
        List<Token> parts = new ArrayList<>();
        parts.add(take());
        while (at(".") && (following.isName() || following.is("*"))) {
            take();
            parts.add(take());
        }
        return parts;
    }

    /** Takes {@code name} or {@code database.name}. */
    public Name name() {
        return Name.of(text, dottedParts());
    }

    public Name name(List<Token> parts) {
        return Name.of(text, parts);
    }

    public List<Name> names() {
        List<Name> names = new ArrayList<>();
        do {
            names.add(name());
        } while (accept(","));
        return names;
    }
}
