package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.JsonForm;

/**
 * Writes the changes of a partial JSON update as assignments, which an UPDATE evaluates from left to right.
 *
 * <p>The JSON functions ignore a change that does not fit the document, where a replica stops. So each assignment
 * tests its change, and uses an invalid path if it does not fit: the statement then fails with {@link #MISFIT}.
 */
final class JsonDiffs {
    static final int MISFIT = 3143;

    private static final int REPLACE = 0;
    private static final int INSERT = 1;

    private JsonDiffs() {}

    /** Appends each assignment with a comma behind it. */
    static void assignments(ByteSink out, String column, byte[] bytes, int start, int end) {
        for (ByteReader in = new ByteReader(bytes, start, end); in.remaining() > 0; ) {
            int operation = in.u8();
            byte[] path = in.bytes(in.packed());
            // A member's name that holds a bracket is quoted, so the path then ends in the quote.
            boolean inArray = path[path.length - 1] == ']';
            String function = switch (operation) {
                case REPLACE -> "JSON_REPLACE";
                case INSERT -> inArray ? "JSON_ARRAY_INSERT" : "JSON_INSERT";
                default -> "JSON_REMOVE";
            };
            // On a NULL document the function would never look at its path.
            out.text(column + "=" + function + "(COALESCE(" + column + ",JSON_ARRAY()),IF(");
            fits(out, column, path, operation == INSERT, inArray);
            Literals.utf8(out.u8(','), path, 0, path.length);
            out.text(",_utf8mb4'?')");
            if (operation != JsonForm.REMOVE) {
                int value = in.skip(in.packed());
                JsonSql.document(out.u8(','), bytes, value, in.position());
            }
            out.text("),");
        }
    }

    private static void fits(ByteSink out, String column, byte[] path, boolean inserts, boolean inArray) {
        if (inArray) {
            int parentLength = path.length - 1;
            while (parentLength > 0 && path[parentLength] != '[') {
                parentLength--;
            }
            Literals.utf8(out.text("JSON_TYPE(JSON_EXTRACT(" + column + ","), path, 0, parentLength);
            out.text("))='ARRAY'");
            if (!inserts) {
                endContains(out.text(" AND JSON_CONTAINS_PATH(" + column), path);
            }
        } else if (inserts) {
            endContains(out.text("NOT JSON_CONTAINS_PATH(" + column), path);
            Literals.utf8(out.text(" AND JSON_CONTAINS_PATH(JSON_INSERT(" + column + ","), path, 0, path.length);
            endContains(out.text(",0)"), path);
        } else {
            endContains(out.text("JSON_CONTAINS_PATH(" + column), path);
        }
    }

    private static void endContains(ByteSink out, byte[] path) {
        Literals.utf8(out.text(",_utf8mb4'one',"), path, 0, path.length);
        out.u8(')');
    }
}
