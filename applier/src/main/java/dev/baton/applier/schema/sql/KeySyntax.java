package dev.baton.applier.schema.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An index or a constraint as a statement defines it. Names are in lower case, and empty if left out.
 *
 * @param constraint the name after CONSTRAINT
 * @param implicit whether it has the option GENERATED, which only baton's stored definitions use
 */
public record KeySyntax(
        Kind kind,
        String constraint,
        String name,
        List<Part> parts,
        @Nullable Reference reference,
        boolean implicit) {
    private static final Set<String> KINDS = Set.of("PRIMARY", "UNIQUE", "FULLTEXT", "SPATIAL", "FOREIGN", "CHECK");
    private static final Set<String> OPTIONS =
            Set.of("USING", "TYPE", "COMMENT", "KEY_BLOCK_SIZE", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE");

    /** Named as in SQL. KEY is a plain index. */
    public enum Kind {
        PRIMARY,
        UNIQUE,
        KEY,
        FULLTEXT,
        SPATIAL,
        FOREIGN,
        CHECK
    }

    /**
     * A column or an expression.
     *
     * @param prefix the length in brackets, or 0
     */
    public record Part(String column, int prefix, List<Token> expression, boolean descending) {}

    /** The key that an attribute of a column stands for. */
    public static KeySyntax inline(Kind kind, String column, @Nullable Reference reference) {
        return new KeySyntax(kind, "", "", List.of(new Part(column, 0, List.of(), false)), reference, false);
    }

    /**
     * Leaves the cursor at the first word that it does not know.
     *
     * @throws IllegalArgumentException if the list of parts or the reference is not understood
     */
    public static KeySyntax parse(Cursor in) {
        String constraint = in.accept("CONSTRAINT") && !in.current().in(KINDS) ? in.lowerCaseName() : "";
        Kind kind = in.current().in(KINDS) ? Kind.valueOf(in.take().key()) : Kind.KEY;
        if (kind == Kind.CHECK) {
            in.skipTerm();
            if (!in.accept("NOT", "ENFORCED")) {
                in.accept("ENFORCED");
            }
            return new KeySyntax(kind, constraint, "", List.of(), null, false);
        }
        in.skipAll(Set.of("KEY", "INDEX"));
        String name = in.at("(") || in.at("USING") ? "" : in.lowerCaseName();
        options(in);
        List<Part> parts = parts(in);
        if (kind == Kind.FOREIGN && !in.at("REFERENCES")) {
            throw in.unknown();
        }
        Reference reference = kind == Kind.FOREIGN ? Reference.parse(in) : null;
        options(in);
        return new KeySyntax(kind, constraint, name, parts, reference, in.accept("GENERATED"));
    }

    private static List<Part> parts(Cursor in) {
        List<Part> parts = new ArrayList<>();
        in.require("(");
        do {
            if (in.at("(")) {
                parts.add(new Part("", 0, in.value(), in.accept("DESC")));
            } else {
                String column = in.lowerCaseName();
                int prefix = 0;
                if (in.accept("(")) {
                    prefix = Integer.parseInt(in.take().key());
                    in.require(")");
                }
                parts.add(new Part(column, prefix, List.of(), in.accept("DESC")));
            }
            in.accept("ASC");
        } while (in.accept(","));
        in.require(")");
        return List.copyOf(parts);
    }

    private static void options(Cursor in) {
        while (true) {
            in.skipAll(Set.of("VISIBLE", "INVISIBLE"));
            if (in.current().in(OPTIONS)) {
                in.take();
            } else if (!in.accept("WITH", "PARSER")) {
                return;
            }
            in.accept("=");
            in.take();
        }
    }
}
