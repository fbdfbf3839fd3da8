package dev.baton.applier.schema.sql;

import dev.baton.filters.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One item of the list in a CREATE TABLE, ALTER TABLE or index statement.
 *
 * @param start where it starts in the text, with its verb
 * @param verb ADD also where the statement leaves it out; empty for table options
 * @param body what follows the verb and the word COLUMN
 * @param bracketed whether it stands in a list of definitions, where a new neighbour needs no ADD
 */
public record Element(SqlText text, int start, String verb, boolean isColumn, List<Token> body, boolean bracketed) {
    private static final Set<String> VERBS = Set.of("ADD", "DROP", "MODIFY", "CHANGE", "RENAME", "ALTER");
    public static final Set<String> KEY_WORDS = Set.of(
            "CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "INDEX", "KEY", "FULLTEXT", "SPATIAL", "PARTITION");
    private static final Set<String> CONSTRAINTS = Set.of("PRIMARY", "UNIQUE", "FOREIGN", "CHECK");
    private static final Token NONE = new Token(Token.Type.END, 0, 0, "");

    public static List<Element> of(SqlText text) {
        return of(text, text.parse().name());
    }

    /** @param table the name that the statement creates or alters */
    public static List<Element> of(SqlText text, Name table) {
        List<Token> head = new ArrayList<>();
        List<Token> rest = new ArrayList<>();
        for (Cursor in = text.cursor(); !in.atEnd() && !in.at(";"); ) {
            Token token = in.take();
            if (token.start() < table.start()) {
                head.add(token);
            } else if (token.start() >= table.end()) {
                rest.add(token);
            }
        }
        String verb = head.get(0).key();
        if (head.get(head.size() - 1).is("ON")) {
            List<Token> body = new ArrayList<>(head.subList(1, head.size() - 1));
            rest.stream()
                    .takeWhile(token -> !token.is("ALGORITHM") && !token.is("LOCK"))
                    .forEach(body::add);
            return List.of(new Element(text, 0, verb.equals("DROP") ? verb : "ADD", false, body, false));
        }
        return verb.equals("CREATE") ? definitions(text, rest) : alterations(text, rest);
    }

    private static List<Element> definitions(SqlText text, List<Token> tokens) {
        if (tokens.size() < 2 || !tokens.get(0).is("(") || tokens.get(1).in(Set.of("LIKE", "SELECT", "("))) {
            return List.of();
        }
        return split(tokens.subList(1, closing(tokens, 0))).stream()
                .map(item -> new Element(
                        text, item.get(0).start(), "ADD", !item.get(0).in(KEY_WORDS), item, true))
                .toList();
    }

    private static List<Element> alterations(SqlText text, List<Token> tokens) {
        List<Element> elements = new ArrayList<>();
        for (List<Token> item : split(tokens)) {
            if (item.get(0).is("ORDER")) {
                break; // It comes last, has commas of its own, and changes no definition.
            }
            if (!item.get(0).in(VERBS) || item.size() < 2) {
                elements.add(new Element(text, item.get(0).start(), "", false, item, false));
                continue;
            }
            String verb = item.get(0).key();
            boolean saysColumn = item.get(1).is("COLUMN") && item.size() > 2;
            List<Token> body = item.subList(saysColumn ? 2 : 1, item.size());
            if (body.get(0).is("(")) {
                elements.addAll(definitions(text, body));
            } else {
                boolean column =
                        saysColumn || !(verb.equals("RENAME") || body.get(0).in(KEY_WORDS));
                elements.add(new Element(text, item.get(0).start(), verb, column, body, false));
            }
        }
        return elements;
    }

    /** The items between the commas that are outside all brackets. */
    public static List<List<Token>> split(List<Token> tokens) {
        List<List<Token>> items = new ArrayList<>();
        int start = 0;
        for (int at = 0; at <= tokens.size(); at = next(tokens, at)) {
            if (at == tokens.size() || tokens.get(at).is(",")) {
                if (at > start) {
                    items.add(tokens.subList(start, at));
                }
                start = at + 1;
            }
        }
        return items;
    }

    /** Where the bracket that opens there closes, or the size if it never does. */
    public static int closing(List<Token> tokens, int opening) {
        int depth = 0;
        for (int at = opening; at < tokens.size(); at++) {
            depth += tokens.get(at).is("(") ? 1 : 0;
            depth -= tokens.get(at).is(")") ? 1 : 0;
            if (depth == 0) {
                return at;
            }
        }
        return tokens.size();
    }

    /** The place behind one token, or behind a whole bracket. */
    public static int next(List<Token> tokens, int at) {
        return at < tokens.size() && tokens.get(at).is("(") ? Math.min(closing(tokens, at) + 1, tokens.size()) : at + 1;
    }

    /** The names of the columns among the elements, in lower case. */
    public static List<String> columnNames(List<Element> elements) {
        return elements.stream()
                .filter(Element::isColumn)
                .map(Element::columnName)
                .toList();
    }

    public boolean adds() {
        return verb.equals("ADD");
    }

    public boolean drops() {
        return verb.equals("DROP");
    }

    /** The token there, or an end. */
    public Token at(int index) {
        return index >= 0 && index < body.size() ? body.get(index) : NONE;
    }

    public Token last() {
        return at(body.size() - 1);
    }

    /** Where it ends in the text. A clause on partitioning follows the last item without a comma. */
    public int end() {
        int partition = find("PARTITION", 1);
        boolean removes = last().is("PARTITIONING") && at(body.size() - 2).is("REMOVE");
        return at((partition > 0 ? partition : body.size() - (removes ? 2 : 0)) - 1)
                .end();
    }

    /** Where this word first stands outside all brackets from that place on, or -1. */
    public int find(String word, int from) {
        for (int at = from; at < body.size(); at = next(body, at)) {
            if (body.get(at).is(word)) {
                return at;
            }
        }
        return -1;
    }

    /** Where a column's definition starts, with its name. A CHANGE has the old name before that. */
    public int definitionStart() {
        return verb.equals("CHANGE") ? 1 : 0;
    }

    /** The column that it is about, in lower case; or empty. */
    public String columnName() {
        return isColumn ? text.lowerCaseNameOf(at(0)) : "";
    }

    /** That column's name afterwards, in lower case. Empty if it is dropped. */
    public String newColumnName() {
        return Names.lower(speltNewName());
    }

    public String speltNewName() {
        return !isColumn || drops() ? "" : text.nameOf(at(verb.equals("RENAME") ? 2 : definitionStart()));
    }

    public boolean renamesColumn() {
        return !newColumnName().isEmpty() && !newColumnName().equals(columnName());
    }

    /** Whether it is ALGORITHM or LOCK, which say only how the other clauses are run. */
    public boolean isMethod() {
        return verb.isEmpty() && (at(0).is("ALGORITHM") || at(0).is("LOCK"));
    }

    /** Whether it changes partitions or the table's file. Such a clause comes last, and may have commas of its own. */
    public boolean changesOnlyStorage() {
        return verb.isEmpty()
                ? (at(1).is("PARTITION") && !at(2).is("BY")) || at(0).in(Set.of("DISCARD", "IMPORT"))
                : at(0).is("PARTITION");
    }

    /** For one that {@link #definesColumn}. */
    public ColumnSyntax column() {
        return new ColumnSyntax(
                text, text.cursor(body.subList(Math.min(definitionStart() + 1, body.size()), body.size())));
    }

    public boolean definesColumn() {
        return isColumn && (adds() || verb.equals("MODIFY") || verb.equals("CHANGE"));
    }

    /** The index or constraint that it adds apart from a column, or null. */
    public @Nullable KeySyntax addedKey() {
        return adds() && !isColumn && !changesOnlyStorage() ? KeySyntax.parse(text.cursor(body)) : null;
    }

    /** The bracket that opens there, with all that it holds. */
    public List<Token> bracketAt(int opening) {
        return body.subList(Math.min(opening, body.size()), Math.min(next(body, opening), body.size()));
    }

    /** PRIMARY, UNIQUE, FOREIGN or CHECK if it adds such a constraint, or else empty. */
    public String addedConstraint() {
        int word = at(0).is("CONSTRAINT") ? (at(1).in(CONSTRAINTS) ? 1 : 2) : 0;
        return adds() && !isColumn && at(word).in(CONSTRAINTS) ? at(word).key() : "";
    }
}
