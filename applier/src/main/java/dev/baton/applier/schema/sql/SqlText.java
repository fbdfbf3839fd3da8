package dev.baton.applier.schema.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.mysql.Sql;
import dev.baton.filters.Names;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement's bytes, and what its tokens spell. */
public class SqlText {
    /** What to tell the user about a statement that cannot be replayed. */
    public static final String BY_HAND =
            "Make the same change on the target by hand, then go on with --in-doubt=applied.";

    private static final Pattern SERVER_LAYOUT = Pattern.compile("CREATE TABLE .* \\(\n  [^ ]");
    private static final Pattern STRING = Pattern.compile(Sql.STRING);
    private static final Map<String, String> SYNONYMS =
            Map.of("INTEGER", "INT", "INDEX", "KEY", "NUMERIC", "DECIMAL", "DEC", "DECIMAL");

    protected final byte[] bytes;
    protected final Dialect dialect;

    public SqlText(byte[] bytes, Dialect dialect) {
        this.bytes = bytes;
        this.dialect = dialect;
    }

    /** What a user has typed, or baton has written. */
    public SqlText(String text) {
        this(text.getBytes(UTF_8), Dialect.typed());
    }

    /** Whether the text is one string with both its quotes. */
    public static boolean isString(String text) {
        return STRING.matcher(text).matches();
    }

    /**
     * The server writes some CREATE TABLEs itself, in UTF-8 and with backslash escapes, but logs them under the client's
     * settings. Returns that reading if this may be one and would then mean something else; or null.
     */
    public @Nullable SqlText asServerWrote() {
        if (!cursor().at("CREATE", "TABLE")) {
            return null;
        }
        String utf8 = new String(bytes, UTF_8);
        boolean differs = (!dialect.backslashEscapes() && utf8.contains("\\"))
                || (!utf8.contains("\uFFFD") && !utf8.equals(toString()));
        return differs && SERVER_LAYOUT.matcher(utf8).lookingAt() ? new SqlText(bytes, dialect.ofServer()) : null;
    }

    /** The statement's form and names. */
    public ParsedStatement parse() {
        return parse(0);
    }

    /** @param updatedTables the source's mask of the tables that a multi-table UPDATE writes */
    public ParsedStatement parse(long updatedTables) {
        return StatementParser.parse(cursor(), updatedTables);
    }

    /** Walks only these tokens. */
    public Cursor cursor(List<Token> tokens) {
        Iterator<Token> rest = tokens.iterator();
        Token end = new Token(Token.Type.END, bytes.length, bytes.length, "");
        return new Cursor(this, () -> rest.hasNext() ? rest.next() : end);
    }

    /** A range of the bytes, as text. */
    public String spelling(int start, int end) {
        return dialect.decode(bytes, start, end);
    }

    /** The token as it is spelt, but a string as it would be under the default {@code sql_mode}. */
    public String spelling(Token token) {
        String spelling = spelling(token.start(), token.end());
        return token.type() == Token.Type.STRING && !dialect.backslashEscapes()
                ? spelling.replace("\\", "\\\\")
                : spelling;
    }

    public Cursor cursor() {
        return new Cursor(this, new Lexer(bytes, dialect)::next);
    }

    public Cursor cursorAfter(Name name) {
        return cursorAt(name.end());
    }

    /** Stands at the first token from that byte on. */
    public Cursor cursorAt(int start) {
        Cursor in = cursor();
        while (!in.atEnd() && in.current().start() < start) {
            in.take();
        }
        return in;
    }

    /** For a CREATE TABLE: the table that it is LIKE, or null. */
    public @Nullable Name template(Name table) {
        Cursor in = cursorAfter(table);
        in.accept("(");
        return in.accept("LIKE") ? in.name() : null;
    }

    /** Whether the test holds at any token. */
    public boolean has(Predicate<Cursor> test) {
        Cursor in = cursor();
        while (!in.atEnd() && !test.test(in)) {
            in.take();
        }
        return !in.atEnd();
    }

    /** For a CREATE TABLE: whether a SELECT, TABLE or VALUES query fills the table. */
    public boolean holdsQuery() {
        Cursor own = cursor();
        own.skipTo(Set.of("TABLE"));
        return has(in -> in.at("SELECT")
                || in.at("VALUES", "ROW")
                || (in.at("TABLE") && in.current().start() > own.current().start()));
    }

    public Dialect dialect() {
        return dialect;
    }

    /** The name that a word or a quoted name stands for. */
    public String nameOf(Token token) {
        String spelling = spelling(token.start(), token.end());
        return token.type() == Token.Type.QUOTED_NAME ? Sql.unquoteName(spelling) : spelling;
    }

    /** The words of an expression that may name a column, in lower case and sorted. */
    public List<String> namesIn(List<Token> expression) {
        Set<String> names = new TreeSet<>();
        for (Cursor in = cursor(expression); !in.atEnd(); in.take()) {
            if (in.mayNameColumn()) {
                names.add(lowerCaseNameOf(in.current()));
            }
        }
        return List.copyOf(names);
    }

    public String lowerCaseNameOf(Token token) {
        return Names.lower(nameOf(token));
    }

    /** The tokens as they are spelt, with one space for whatever stands between two. */
    public byte[] bytesOf(List<Token> tokens) {
        ByteSink out = new ByteSink();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            out.text(i > 0 && tokens.get(i - 1).end() < token.start() ? " " : "")
                    .bytes(bytes, token.start(), token.end());
        }
        return out.toArray();
    }

    /** The tokens in a form that does not show their case, their quotes or their spacing. Strings stay as they are. */
    public String keyOf(List<Token> tokens) {
        StringJoiner key = new StringJoiner(" ");
        for (Token token : tokens) {
            String word = token.isName()
                    ? nameOf(token).toUpperCase(Locale.ROOT)
                    : new String(bytes, token.start(), token.end() - token.start(), ISO_8859_1);
            key.add(SYNONYMS.getOrDefault(token.key(), word));
        }
        return key.toString();
    }

    @Override
    public String toString() {
        return dialect.decode(bytes, 0, bytes.length);
    }
}
