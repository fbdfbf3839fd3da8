package dev.baton.applier.schema.sql;

import dev.baton.applier.error.StopException;
import java.util.ArrayList;
import java.util.List;

/**
 * The REFERENCES clause of a foreign key.
 *
 * @param columns in lower case; none stands for the parent's primary key
 * @param onDelete CASCADE, SET NULL or SET DEFAULT; empty for RESTRICT and NO ACTION, which InnoDB treats alike
 */
public record Reference(Name parent, List<String> columns, String onDelete, String onUpdate) {
    /** Before this version, the server ignores the clause in a column's definition. */
    public static final int FIRST_INLINE = 90000;

    /** Reads from the word REFERENCES on. */
    public static Reference parse(Cursor in) {
        in.take();
        Name parent = in.name();
        List<String> columns = new ArrayList<>();
        if (in.accept("(")) {
            do {
                columns.add(in.lowerCaseName());
            } while (in.accept(","));
            in.accept(")");
        }
        if (in.accept("MATCH")) {
            in.take();
        }
        String onDelete = in.accept("ON", "DELETE") ? action(in) : "";
        String onUpdate = in.accept("ON", "UPDATE") ? action(in) : "";
        return new Reference(parent, List.copyOf(columns), in.accept("ON", "DELETE") ? action(in) : onDelete, onUpdate);
    }

    private static String action(Cursor in) {
        if (in.accept("RESTRICT") || in.accept("NO", "ACTION")) {
            return "";
        } else if (in.accept("CASCADE")) {
            return "CASCADE";
        } else if (in.accept("SET", "NULL") || in.accept("SET", "DEFAULT")) {
            return "SET " + in.previous().key();
        }
        throw new StopException(
                "A foreign key has no known action at byte " + in.current().start() + " of a statement.",
                SqlText.BY_HAND);
    }
}
