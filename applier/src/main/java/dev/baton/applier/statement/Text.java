package dev.baton.applier.statement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.applier.binlog.ByteSink;
import java.io.ByteArrayOutputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** A statement's bytes and the edits to them. Edits touch only tokens, so comment marks always stay balanced. */
final class Text {
    private static final Map<String, String> SYNONYMS =
            Map.of("INTEGER", "INT", "INDEX", "KEY", "NUMERIC", "DECIMAL", "DEC", "DECIMAL");
    private final byte[] bytes;
    private final Dialect dialect;
    private final BitSet cut = new BitSet();
    private final Map<Integer, String> replacementAtStart = new HashMap<>();
    private final Map<Integer, String> additionAtEnd = new HashMap<>();

    Text(byte[] bytes, Dialect dialect) {
        this.bytes = bytes;
        this.dialect = dialect;
    }

    Cursor cursor() {
        return new Cursor(bytes, dialect);
    }

    Cursor cursorAt(Token token) {
        Cursor in = cursor();
        while (!in.atEnd() && in.current().start() < token.start()) {
            in.take();
        }
        return in;
    }

    /** Whether the test holds at any token. */
    boolean has(Predicate<Cursor> test) {
        Cursor in = cursor();
        while (!in.atEnd() && !test.test(in)) {
            in.take();
        }
        return !in.atEnd();
    }

    /** For a CREATE TABLE: whether a SELECT, TABLE or VALUES query fills the table. */
    boolean holdsQuery() {
        int ownKeyword = firstTableKeyword();
        return has(in -> in.at("SELECT")
                || in.at("VALUES", "ROW")
                || (in.at("TABLE") && in.current().start() > ownKeyword));
    }

    private int firstTableKeyword() {
        Cursor in = cursor();
        in.skipTo(Set.of("TABLE"));
        return in.current().start();
    }

    Dialect dialect() {
        return dialect;
    }

    String nameOf(Token token) {
        return new Lexer(bytes, dialect).name(token);
    }

    /** The tokens as they are spelt, with one space for whatever stands between two. */
    byte[] bytesOf(List<Token> tokens) {
        ByteSink out = new ByteSink();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            out.text(i > 0 && tokens.get(i - 1).end() < token.start() ? " " : "")
                    .bytes(bytes, token.start(), token.end());
        }
        return out.toArray();
    }

    /** The tokens in a form that does not show their case, their quotes or their spacing. Strings stay as they are. */
    String keyOf(List<Token> tokens) {
        StringJoiner key = new StringJoiner(" ");
        for (Token token : tokens) {
            String word = token.isName()
                    ? nameOf(token).toUpperCase(Locale.ROOT)
                    : new String(bytes, token.start(), token.end() - token.start(), ISO_8859_1);
            key.add(SYNONYMS.getOrDefault(token.key(), word));
        }
        return key.toString();
    }

    /** Without the edits. */
    @Override
    public String toString() {
        return dialect.decode(bytes, 0, bytes.length);
    }

    /** The same statement without the edits. */
    Text original() {
        return new Text(bytes, dialect);
    }

    /** Removes the tokens in a range of bytes, whatever else is done to them. */
    void cut(int start, int end) {
        cut.set(start, end);
    }

    void replace(Token token, String text) {
        replacementAtStart.put(token.start(), text);
    }

    void replace(Name name, String text) {
        replacementAtStart.put(name.start(), text);
        cut(name.start() + 1, name.end());
    }

    boolean isCut(Token token) {
        return cut.get(token.start());
    }

    byte[] encode(String text) {
        return dialect.encode(text);
    }

    void replace(Token first, Token last, String text) {
        replace(first, text);
        cut(first.end(), last.end());
    }

    void addAfter(Token token, String text) {
        additionAtEnd.merge(token.end(), " " + text + " ", String::concat);
    }

    byte[] edited() {
        if (cut.isEmpty() && replacementAtStart.isEmpty() && additionAtEnd.isEmpty()) {
            return bytes;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
        int copied = 0;
        for (Cursor in = cursor(); !in.atEnd(); ) {
            Token token = in.take();
            String replacement = cut.get(token.start()) ? " " : replacementAtStart.get(token.start());
            if (replacement != null) {
                out.write(bytes, copied, token.start() - copied);
                out.writeBytes(dialect.encode(replacement));
                copied = token.end();
            }
            String addition = additionAtEnd.get(token.end());
            if (addition != null) {
                out.write(bytes, copied, token.end() - copied);
                out.writeBytes(dialect.encode(addition));
                copied = token.end();
            }
        }
        out.write(bytes, copied, bytes.length - copied);
        return out.toByteArray();
    }
}
