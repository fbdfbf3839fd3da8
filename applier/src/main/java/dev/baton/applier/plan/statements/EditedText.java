package dev.baton.applier.plan.statements;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.Reference;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.Token;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A statement's bytes and the edits to them. Edits touch only tokens, so comment marks always stay balanced. */
public final class EditedText extends SqlText {
    private static final Set<String> AFTER_LIST = Set.of(")", ";");

    private final BitSet cut = new BitSet();
    private final Map<Integer, String> replacementAtStart = new HashMap<>();
    private final Map<Integer, String> additionAtEnd = new HashMap<>();

    public EditedText(byte[] bytes, Dialect dialect) {
        super(bytes, dialect);
    }

    /** The body of a view or stored program. */
    EditedText(String body) {
        super(body);
    }

    /** The same statement without the edits. */
    EditedText original() {
        return new EditedText(bytes, dialect);
    }

    /** Removes the tokens in a range of bytes, whatever else is done to them. */
    void cut(int start, int end) {
        cut.set(start, end);
    }

    /** Removes items from the list of a CREATE or ALTER TABLE, with the commas and brackets that are then left over. */
    public void cutElements(Name table, List<Element> elements) {
        elements.forEach(element -> cut(element.start(), element.end()));
        if (cut.isEmpty()) {
            return;
        }
        Deque<Token> kept = new ArrayDeque<>();
        for (Cursor in = cursorAfter(table); true; in.take()) {
            Token token = in.current();
            if (isCut(token)) {
                continue;
            }
            boolean endsList = token.isEnd()
                    || token.in(AFTER_LIST)
                    || in.at("PARTITION", "BY")
                    || in.at("REMOVE", "PARTITIONING");
            if (endsList && endsWith(kept, ",")) {
                cut(kept.pop());
            }
            if (token.isEnd()) {
                return;
            } else if (token.is(",") && (kept.isEmpty() || endsWith(kept, ",") || endsWith(kept, "("))) {
                cut(token);
            } else if (token.is(")") && endsWith(kept, "(") && isCut(in.previous())) {
                cut(token);
                while (endsWith(kept, "(") || endsWith(kept, "COLUMN") || endsWith(kept, "ADD")) {
                    cut(kept.pop());
                }
            } else {
                kept.push(token);
            }
        }
    }

    private static boolean endsWith(Deque<Token> tokens, String key) {
        return !tokens.isEmpty() && tokens.getFirst().is(key);
    }

    /** @param word CHECK or REFERENCES, each of which is removed from the column's definition */
    void cutAttribute(Element column, String word) {
        for (int at = column.find(word, 1); at > 0; at = column.find(word, at + 1)) {
            cutAttribute(column, at);
        }
    }

    /** @param at the place of a CHECK or REFERENCES in the column's definition */
    void cutAttribute(Element column, int at) {
        Cursor in = cursor(column.body().subList(at, column.body().size()));
        if (in.at("CHECK")) {
            KeySyntax.parse(in);
        } else {
            Reference.parse(in);
        }
        int label = column.at(at - 1).is("CONSTRAINT") ? 1 : column.at(at - 2).is("CONSTRAINT") ? 2 : 0;
        cut(column.at(at - label).start(), in.previous().end());
    }

    void cut(Token token) {
        cut(token.start(), token.end());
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
        addAt(token.end(), text);
    }

    /** @param end that of a token */
    void addAt(int end, String text) {
        additionAtEnd.merge(end, " " + text + " ", String::concat);
    }

    public byte[] edited() {
        if (cut.isEmpty() && replacementAtStart.isEmpty() && additionAtEnd.isEmpty()) {
            return bytes;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
        int copied = 0;
        int replacedEnd = -2;
        for (Cursor in = cursor(); !in.atEnd(); ) {
            Token token = in.take();
            String replacement = cut.get(token.start()) ? " " : replacementAtStart.get(token.start());
            if (replacement == null
                    && token.start() == replacedEnd + 1
                    && bytes[replacedEnd] == '.'
                    && Character.isDigit(bytes[token.start()])) {
                // Behind anything but a bare word, the server reads a dot and a digit as a number.
                replacement = Sql.name(nameOf(token));
            }
            if (replacement != null) {
                replacedEnd = token.end();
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
