package dev.baton.applier.plan.rules;

import dev.baton.filters.Names;
import dev.baton.filters.Shell;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The patterns over {@code db.table.column} of one option. */
public final class ColumnPatterns {
    private final List<Wildcard> tables = new ArrayList<>();
    private final List<String> columnTexts = new ArrayList<>();
    private final List<Wildcard> columns = new ArrayList<>();

    /** Column names never heed case; the others heed it unless {@code ignoreCase}. */
    public ColumnPatterns(List<String> patterns, boolean ignoreCase) {
        for (String pattern : patterns) {
            int dot = pattern.lastIndexOf('.');
            // A column's name can have dots of its own, so it may start at any but the first.
            do {
                tables.add(new Wildcard(dot < 0 ? pattern : pattern.substring(0, dot), ignoreCase));
                columns.add(new Wildcard(pattern.substring(dot + 1), true));
                columnTexts.add(Names.lower(pattern.substring(dot + 1)));
                dot = pattern.lastIndexOf('.', dot - 1);
            } while (dot > pattern.indexOf('.'));
        }
    }

    /** The pattern for this column, ready for a shell. An underscore is left as it is, since it matches itself. */
    public static String typed(TableName table, String column) {
        return Shell.quoteIfNeeded(Wildcard.literal(table + "." + column).replace("\\_", "_"));
    }

    /** The column patterns that hold for the table. */
    Set<String> columnsOf(TableName table) {
        return IntStream.range(0, tables.size())
                .filter(i -> tables.get(i).matches(table.toString()))
                .mapToObj(columnTexts::get)
                .collect(Collectors.toSet());
    }

    public boolean coversAnyOf(TableName table) {
        return tables.stream().anyMatch(pattern -> pattern.matches(table.toString()));
    }

    public boolean covers(TableName table, String column) {
        return IntStream.range(0, tables.size())
                .anyMatch(i -> tables.get(i).matches(table.toString())
                        && columns.get(i).matches(column));
    }
}
