package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.Token;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Edits that make a client's statement do what the source's did, or what a replica thread's would. */
final class ReplicaEdits {
    private ReplicaEdits() {}

    /** After this suffix a client may not insert the rows that follow. */
    static void cutStartTransaction(EditedText text) {
        for (Cursor in = text.cursor(); !in.atEnd() && !in.at("SELECT"); in.take()) {
            if (in.at("START", "TRANSACTION")) {
                text.cut(in.current().start(), in.following().end());
            }
        }
    }

    /** @param value SQL for the source's default database */
    static void replaceDatabaseFunction(EditedText text, String value) {
        for (Cursor in = text.cursor(); !in.atEnd(); ) {
            Token token = in.take();
            if ((token.is("DATABASE") || token.is("SCHEMA")) && in.accept("(", ")")) {
                text.replace(token, in.previous(), " " + value + " ");
            }
        }
    }

    /** @param end where a stored body starts, in which CURRENT_USER is whoever runs that */
    static void replaceCurrentUser(EditedText text, @Nullable String account, int end) {
        for (Cursor in = text.cursor(); !in.atEnd() && in.current().start() < end; ) {
            Token token = in.current();
            if (!in.acceptCurrentUser()) {
                in.take();
            } else if (account != null) {
                text.replace(token, in.previous(), account);
            } else {
                throw new StopException(
                        "A statement names CURRENT_USER, and the log does not say who that was.",
                        StatementAdvice.BY_HAND);
            }
        }
    }

    /** The source runs its events and logs their effects, so the target must not run them too. */
    static void disableEvent(EditedText text, List<Name> names, @Nullable String account) {
        Cursor in = text.cursor();
        Token verb = in.take();
        if (verb.is("DROP")) {
            return;
        }
        if (account != null && in.at("EVENT")) {
            text.addAfter(verb, "DEFINER=" + account);
        }
        replaceCurrentUser(text, account, names.get(0).start());
        while (in.previous().end() < names.get(names.size() - 1).end()) {
            in.take();
        }
        in.skipTo(Set.of("ENABLE", "DISABLE", "COMMENT", "DO"));
        // The one spelling that every target version takes.
        text.addAfter(in.previous(), "DISABLE ON SLAVE");
        Token status = in.current();
        if (in.accept("ENABLE") || in.accept("DISABLE")) {
            if (in.accept("ON")) {
                in.take();
            }
            text.cut(status.start(), in.previous().end());
        }
    }

    /**
     * Cuts items from a comma-separated list, of which at least one stays.
     *
     * @param namesPerItem 2 for the pairs of a RENAME
     */
    static void keepItems(EditedText text, List<Name> names, int namesPerItem, List<Boolean> kept) {
        int lastKept = kept.lastIndexOf(true);
        for (int item = 0; item < lastKept; item++) {
            if (!kept.get(item)) {
                text.cut(
                        names.get(item * namesPerItem).start(),
                        names.get((item + 1) * namesPerItem).start());
            }
        }
        text.cut(
                names.get((lastKept + 1) * namesPerItem - 1).end(),
                names.get(names.size() - 1).end());
    }
}
