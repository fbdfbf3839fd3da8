package dev.baton.applier.statement;

import dev.baton.applier.error.StopException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Walks a statement's tokens, with a look at the one before and the one after. At the end it stays there. */
final class Cursor {
    private final Lexer lexer;
    private Token previous = new Token(Token.Type.OTHER, 0, 0, "");
    private Token current;
    private Token following;

    Cursor(byte[] text, Dialect dialect) {
        lexer = new Lexer(text, dialect);
        current = lexer.next();
        following = lexer.next();
    }

    Token previous() {
        return previous;
    }

    Token current() {
        return current;
    }

    Token following() {
        return following;
    }

    boolean atEnd() {
        return current.isEnd();
    }

    boolean at(String key) {
        return current.is(key);
    }

    boolean at(String key, String next) {
        return current.is(key) && following.is(next);
    }

    Token take() {
        Token taken = current;
        if (!atEnd()) {
            previous = current;
            current = following;
            following = lexer.next();
        }
        return taken;
    }

    boolean accept(String key) {
        boolean found = at(key);
        if (found) {
            take();
        }
        return found;
    }

    boolean accept(String key, String next) {
        return at(key, next) && accept(key) && accept(next);
    }

    void skipAll(Set<String> keys) {
        while (current.in(keys)) {
            take();
        }
    }

    /** Skips one token, or a whole bracket. */
    void skipTerm() {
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
    void skipTo(Set<String> keys) {
        while (!atEnd() && !current.in(keys)) {
            skipTerm();
        }
    }

    /** Takes CURRENT_USER, with its brackets if it has any. */
    boolean acceptCurrentUser() {
        boolean found = accept("CURRENT_USER");
        if (found) {
            accept("(", ")");
        }
        return found;
    }

    String nameOf(Token token) {
        return lexer.name(token);
    }

    /** Takes a name with all its dotted parts, of which any may be {@code *}. */
    List<Token> dottedParts() {
        if (!current.isName() && !at("*")) {
            throw new StopException(
                    "A statement has no name at byte " + current.start() + ", where one is expected.", Remedy.BY_HAND);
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
    Name name() {
        return name(dottedParts());
    }

    /** The object that the first one or two parts name. */
    Name name(List<Token> parts) {
        Token first = parts.get(0);
        return parts.size() == 1
                ? new Name(null, nameOf(first), first.start(), first.end())
                : new Name(
                        nameOf(first),
                        nameOf(parts.get(1)),
                        first.start(),
                        parts.get(1).end());
    }

    List<Name> names() {
        List<Name> names = new ArrayList<>();
        do {
            names.add(name());
        } while (accept(","));
        return names;
    }
}
