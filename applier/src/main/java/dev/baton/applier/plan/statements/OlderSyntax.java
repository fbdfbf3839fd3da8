package dev.baton.applier.plan.statements;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Token;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Rewrites a CREATE or ALTER from an older server so that a newer target reads it as that server did. */
final class OlderSyntax {
    private static final int FIRST_WITHOUT_SORTED_GROUPS = 80013;

    /** Bounds the recursion. A GROUP BY in more brackets stays as it is, and the target refuses its DESC. */
    private static final int DEEPEST = 200;

    /** Reserved words, by a version before which a server took them for names. */
    private static final Map<Integer, Set<String>> RESERVED = Map.of(
            80000, Set.of("""
        CUBE CUME_DIST DENSE_RANK EMPTY EXCEPT FIRST_VALUE FUNCTION GROUPING GROUPS JSON_TABLE LAG LAST_VALUE
        LATERAL LEAD NTH_VALUE NTILE OF OVER PERCENT_RANK RANK RECURSIVE ROW ROWS ROW_NUMBER SYSTEM WINDOW""".split("\\s+", -1)),
            80031, Set.of("INTERSECT"),
            80100, Set.of("MANUAL", "PARALLEL", "QUALIFY", "TABLESAMPLE"),
            90000, Set.of("EXTERNAL", "LIBRARY"));

    private static final Set<String> KINDS =
            Set.of("TABLE", "VIEW", "FUNCTION", "PROCEDURE", "TRIGGER", "EVENT", "INDEX", "DATABASE", "SCHEMA");
    private static final Set<String> BEFORE_FUNCTION = Set.of("CREATE", "ALTER", "DROP", "SHOW", "ON");
    private static final Set<String> DIRECTIONS = Set.of("ASC", "DESC");
    private static final Set<String> AFTER_HAVING =
            Set.of("ORDER", "LIMIT", "PROCEDURE", "INTO", "FOR", "LOCK", "UNION", "ON", ")", ";");

    private OlderSyntax() {}

    static byte[] rewrite(byte[] sql, Dialect dialect, int originalVersion) {
        Set<String> reserved = new HashSet<>();
        RESERVED.forEach((version, words) -> {
            if (originalVersion < version && version <= dialect.version()) {
                reserved.addAll(words);
            }
        });
        EditedText names = new EditedText(sql, dialect);
        if (reserved.isEmpty() || !names.cursor().current().in(Set.of("CREATE", "ALTER"))) {
            return sql;
        }
        quote(names, reserved);
        EditedText groups = new EditedText(names.edited(), dialect);
        if (originalVersion < FIRST_WITHOUT_SORTED_GROUPS) {
            sortGroups(groups, groups.cursor(), 0);
        }
        return groups.edited();
    }

    private static void quote(EditedText text, Set<String> reserved) {
        Cursor in = text.cursor();
        in.skipTo(KINDS);
        for (in.take(); !in.atEnd(); in.take()) {
            if (in.current().in(reserved) && !isKeyword(in)) {
                text.replace(in.current(), Sql.name(in.nameOf(in.current())));
            }
        }
    }

    /** These were keywords before they were reserved. */
    private static boolean isKeyword(Cursor in) {
        Token previous = in.previous();
        return switch (in.current().key()) {
            case "CUBE" -> previous.is("WITH");
            case "FUNCTION" -> previous.in(BEFORE_FUNCTION) && in.following().isName();
            case "ROW" ->
                previous.is("EACH") || (in.following().is("(") && !previous.in(KINDS) && !previous.is("INTO"));
            default -> false;
        };
    }

    /** Turns the ASC and DESC of each GROUP BY into an ORDER BY, up to the bracket that closes this level. */
    private static void sortGroups(EditedText text, Cursor in, int depth) {
        boolean inUnion = false;
        while (!in.atEnd() && !in.at(")")) {
            inUnion = in.at("UNION") || (inUnion && !in.at(";"));
            if (in.accept("GROUP", "BY")) {
                sortGroup(text, in, depth, inUnion);
            } else {
                step(text, in, depth);
            }
        }
    }

    private static void step(EditedText text, Cursor in, int depth) {
        if (depth == DEEPEST) {
            in.skipTerm();
        } else if (in.take().is("(")) {
            sortGroups(text, in, depth + 1);
            in.take();
        }
    }

    private static void sortGroup(EditedText text, Cursor in, int depth, boolean inUnion) {
        int start = in.current().start();
        boolean sorts = false;
        while (!endsHaving(in) && !in.at("HAVING") && !in.at("WITH")) {
            if (in.current().in(DIRECTIONS)) {
                text.cut(in.current());
                sorts = true;
            }
            step(text, in, depth);
        }
        String list = sorts ? text.spelling(start, in.previous().end()) : "";
        while (!endsHaving(in)) {
            step(text, in, depth);
        }
        // The order of one part of a UNION never showed, and an ORDER BY of the query's own decides.
        if (sorts && !inUnion && !in.at("UNION") && !in.at("ORDER")) {
            text.addAfter(in.previous(), "ORDER BY " + list);
        }
    }

    private static boolean endsHaving(Cursor in) {
        return in.atEnd() || in.current().in(AFTER_HAVING) || in.at("WITH", "CHECK");
    }
}
