package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.Token;
import java.io.ByteArrayOutputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** A statement's bytes and the edits to them. Edits touch only tokens, so comment marks always stay balanced. */
final class EditedText extends SqlText {
    private final BitSet cut = new BitSet();
    private final Map<Integer, String> replacementAtStart = new HashMap<>();
    private final Map<Integer, String> additionAtEnd = new HashMap<>();

    EditedText(byte[] bytes, Dialect dialect) {
        super(bytes, dialect);
    }

    /** The same statement without the edits. */
    EditedText original() {
        return new EditedText(bytes, dialect);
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
