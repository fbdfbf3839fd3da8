package dev.baton.applier.schema.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;

/**
 * Cuts a statement into tokens, on demand, so a huge INSERT costs no more than its first words.
 *
 * <p>The Java SQL parsers read strings. A logged statement is bytes, which need not be valid in any character set and
 * must reach the target unchanged around our edits, and its meaning depends on the session and the server's version.
 */
final class Lexer {
    private static final int VERSION_DIGITS = 5;

    private final byte[] text;
    private final Dialect dialect;
    private int position;
    private boolean inVersionedComment;

    Lexer(byte[] text, Dialect dialect) {
        this.text = text;
        this.dialect = dialect;
    }

    Token next() {
        skipBlanks();
        int start = position;
        int first = at(start);
        if (first < 0) {
            return new Token(Token.Type.END, text.length, text.length, "");
        }
        if (first == '`' || first == '"' || first == '\'') {
            boolean name = first == '`' || (first == '"' && dialect.ansiQuotes());
            skipQuoted(first, !name && dialect.backslashEscapes());
            return new Token(name ? Token.Type.QUOTED_NAME : Token.Type.STRING, start, position, "");
        }
        if (isWordPart(first)) {
            while (isWordPart(at(position))) {
                skipCharacter();
            }
            boolean inDottedName = at(position) == '.' || (start > 1 && at(start - 1) == '.' && !endsNumber(start - 1));
            return new Token(Token.Type.WORD, start, position, inDottedName ? "" : key(start));
        }
        position++;
        while (first == '@' && (isWordPart(at(position)) || at(position) == '.')) {
            skipCharacter();
        }
        return new Token(Token.Type.OTHER, start, position, key(start));
    }

    private String key(int start) {
        return new String(text, start, position - start, ISO_8859_1).toUpperCase(Locale.ROOT);
    }

    /** Whether the dot is the one in a number such as {@code 1.}, after which a word is a keyword again. */
    private boolean endsNumber(int dot) {
        int before = dot - 1;
        while (isDigit(at(before))) {
            before--;
        }
        return before < dot - 1 && !isWordPart(at(before));
    }

    private void skipQuoted(int quote, boolean escapes) {
        position++;
        while (position < text.length) {
            int current = at(position);
            if ((escapes && current == '\\') || (current == quote && at(position + 1) == quote)) {
                position = Math.min(position + 2, text.length);
            } else {
                skipCharacter();
                if (current == quote) {
                    return;
                }
            }
        }
    }

    private void skipBlanks() {
        while (position < text.length) {
            int current = at(position);
            int next = at(position + 1);
            if (current <= ' ') {
                position++;
            } else if (current == '#' || (current == '-' && next == '-' && at(position + 2) <= ' ')) {
                while (position < text.length && at(position) != '\n') {
                    position++;
                }
            } else if (current == '/' && next == '*') {
                enterComment();
            } else if (inVersionedComment && current == '*' && next == '/') {
                inVersionedComment = false;
                position += 2;
            } else {
                return;
            }
        }
    }

    private void enterComment() {
        position += 2;
        if (at(position) == '!') {
            position++;
            int digits = 0;
            while (digits <= VERSION_DIGITS && isDigit(at(position + digits))) {
                digits++;
            }
            if (digits <= VERSION_DIGITS || at(position + digits) > ' ') {
                digits = digits < VERSION_DIGITS ? 0 : VERSION_DIGITS;
            }
            if (digits == 0 || Integer.parseInt(new String(text, position, digits, ISO_8859_1)) <= dialect.version()) {
                position += digits;
                inVersionedComment = true;
                return;
            }
        }
        while (position < text.length && !(at(position) == '*' && at(position + 1) == '/')) {
            position++;
        }
        position = Math.min(position + 2, text.length);
    }

    private void skipCharacter() {
        position += dialect.isPair(at(position), at(position + 1)) ? 2 : 1;
    }

    private int at(int index) {
        return index >= 0 && index < text.length ? text[index] & 0xFF : -1;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(int c) {
        return c >= 0x80 || c == '_' || c == '$' || isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }
}
