package dev.baton.tools.dryrun;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.plan.statements.StatementContext;
import java.util.regex.Pattern;

/** Names a statement in a report, without its values. */
final class StatementSubjects {
    private static final int LONGEST_SUBJECT = 60;

    /** What follows could be a password or its hash. */
    private static final Pattern SECRET = Pattern.compile("(?is)\\b(IDENTIFIED|PASSWORD)\\b.*");

    private StatementSubjects() {}

    /** The start of DDL. DML holds values, and is too much to list, so it goes by its first word. */
    static String of(QueryEvent query, boolean isDdl) {
        String text = StatementContext.text(query).strip();
        text = text.substring(0, Math.min(text.length(), 10 * LONGEST_SUBJECT));
        text = SECRET.matcher(text).replaceFirst("$1 …").replaceAll("\\s+", " ");
        if (!isDdl) {
            return text.replaceFirst("^(?:/\\*.*?\\*/ ?)*+(\\w*).*", "$1 …");
        }
        return text.codePointCount(0, text.length()) <= LONGEST_SUBJECT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_SUBJECT - 1)) + "…";
    }
}
