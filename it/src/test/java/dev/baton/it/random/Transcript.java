package dev.baton.it.random;

import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import java.util.ArrayList;
import java.util.List;

/** Runs statements, which the server is free to refuse, and keeps them as a script that would do the same again. */
final class Transcript {
    private static final int SYNTAX_ERROR = 1064;

    private final Session session;
    private final List<String> lines = new ArrayList<>();

    Transcript(Session session) {
        this.session = session;
    }

    /** Returns whether the statement succeeded. */
    boolean attempt(String sql) {
        return attempt(sql, false);
    }

    /** For a statement that not every SQL mode or version can parse. */
    boolean attemptAnySyntax(String sql) {
        return attempt(sql, true);
    }

    private boolean attempt(String sql, boolean anySyntax) {
        try {
            require(sql);
            return true;
        } catch (SqlFailure failure) {
            // Number 0 is a lost connection.
            if ((failure.errorNumber() == SYNTAX_ERROR && !anySyntax) || failure.errorNumber() == 0) {
                throw failure;
            }
            lines.add("-- @fails " + failure.errorNumber());
            lines.add(sql + ";");
            return false;
        }
    }

    void require(String sql) {
        session.execute(sql);
        lines.add(sql + ";");
    }

    /** The script since the last call. */
    String take() {
        String script = String.join("\n", lines) + "\n";
        lines.clear();
        return script;
    }
}
