package dev.baton.copy.target;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.StringJoiner;

/**
 * The clauses that take virtual columns out of a target table during its copy, and put them back. The target would
 * compute them for each row that it gets, and fail like the source. Adding them afterwards computes nothing.
 *
 * @param drop empty if the target has none of them, and so is the other
 */
record LeftOutColumns(String drop, String add) {
    /** @param shared whether other shards feed the target's table too */
    static LeftOutColumns of(TableName source, List<String> columns, TableDefinition target, boolean shared) {
        StringJoiner drop = new StringJoiner(", ");
        StringJoiner add = new StringJoiner(", ");
        for (String column : columns) {
            int place = target.indexOf(column);
            if (place < 0) {
                continue;
            } else if (!target.columns().get(place).isVirtual() || shared || isInKey(column, target)) {
                throw new StopException(
                        "The source cannot compute a virtual column of " + source
                                + " for every row, and the copy cannot do without column " + column
                                + ": the target stores it, has it in a key, or shares the table.",
                        "Mend those rows on the source, or leave the column out with --ignore-column.");
            }
            String after = place == 0
                    ? " FIRST"
                    : " AFTER " + Sql.name(target.columns().get(place - 1).name());
            drop.add("DROP COLUMN " + Sql.name(column));
            add.add("ADD COLUMN " + declaration(place, target) + after);
        }
        return new LeftOutColumns(drop.toString(), add.toString());
    }

    private static boolean isInKey(String column, TableDefinition table) {
        return table.fingerprint()
                .lines()
                .anyMatch(line -> line.matches("  [A-Z].*") && line.contains(Sql.name(column)));
    }

    /** The column's line of SHOW CREATE TABLE. Its name may hold a line break. */
    private static String declaration(int column, TableDefinition table) {
        String text = table.fingerprint();
        String name = "  " + Sql.name(table.columns().get(column).name());
        int start = text.indexOf("\n" + name + " ") + 1;
        return text.substring(start, text.indexOf('\n', start + name.length())).replaceFirst(",$", "");
    }
}
