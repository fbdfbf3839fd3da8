package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/** Cuts from CREATE and ALTER TABLE the clauses that the source read and ignored, but that the target would act on. */
final class IgnoredClauses {
    private static final int FIRST_WITH_CHECK = 80016;
    private static final int FIRST_WITH_INLINE_REFERENCES = 90000;

    private final EditedText text;
    private final Cursor in;
    private final Deque<Token> kept = new ArrayDeque<>();

    private IgnoredClauses(EditedText text) {
        this.text = text;
        this.in = text.cursor();
    }

    static void cut(EditedText text, int originalVersion) {
        if (originalVersion < FIRST_WITH_INLINE_REFERENCES) {
            new IgnoredClauses(text).cut(originalVersion < FIRST_WITH_CHECK);
        }
    }

    private void cut(boolean checks) {
        boolean inForeignKey = false;
        while (!in.atEnd()) {
            if (checks && in.at("CHECK", "(")) {
                cutCheck();
            } else if (in.at("REFERENCES") && !inForeignKey) {
                cutReferences();
            } else {
                if (in.at("FOREIGN") || in.at("REFERENCES")) {
                    inForeignKey = in.at("FOREIGN") && !in.previous().is("DROP");
                }
                kept.push(in.take());
            }
        }
    }

    private void cutReferences() {
        int start = in.take().start();
        in.name();
        if (in.at("(")) {
            in.skipTerm();
        }
        if (in.accept("MATCH")) {
            in.take();
        }
        while (in.accept("ON", "DELETE") || in.accept("ON", "UPDATE")) {
            if (in.take().in(Set.of("SET", "NO"))) {
                in.take();
            }
        }
        text.cut(start, in.previous().end());
    }

    private void cutCheck() {
        int start = in.take().start();
        in.skipTerm();
        if (kept.stream().limit(2).anyMatch(token -> token.is("CONSTRAINT"))) {
            Token popped;
            do {
                popped = kept.pop();
            } while (!popped.is("CONSTRAINT"));
            start = popped.start();
        }
        boolean added = follows("ADD");
        if (added) {
            start = kept.pop().start();
        }
        // A check that is a list item of its own takes one comma with it.
        if (follows(",")) {
            start = kept.pop().start();
        } else if (added || follows("(")) {
            in.accept(",");
        }
        text.cut(start, in.previous().end());
    }

    private boolean follows(String key) {
        return !kept.isEmpty() && kept.getFirst().is(key);
    }
}
