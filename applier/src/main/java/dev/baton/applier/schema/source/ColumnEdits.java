package dev.baton.applier.schema.source;

import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.SqlText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What ALTER TABLE statements may have done to a table's columns, judged without its definition. All other columns keep
 * their members and their order among themselves.
 *
 * @param columns those that are added, dropped, changed or renamed, by each of their names in lower case
 * @param onlyAppend whether the table's earlier columns are still its first ones, unchanged
 */
public record ColumnEdits(Set<String> columns, boolean onlyAppend) {
    /** Null unless the statement alters one table, which keeps its name. */
    public static @Nullable ColumnEdits of(SqlText text) {
        try {
            ParsedStatement statement = text.parse();
            return statement.form() == ParsedStatement.Form.ALTER_TABLE ? of(Element.of(text, statement.name())) : null;
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    private static ColumnEdits of(List<Element> elements) {
        Set<String> columns = new HashSet<>();
        boolean onlyAppend = true;
        for (Element element : elements) {
            if (element.isColumn() && !element.verb().equals("ALTER")) {
                columns.add(element.columnName());
                columns.add(element.drops() ? element.columnName() : element.newColumnName());
                onlyAppend &= element.adds() && element.find("FIRST", 1) < 0 && element.find("AFTER", 1) < 0;
            }
            onlyAppend &= element.isColumn() || element.find("CONVERT", 0) < 0;
        }
        return new ColumnEdits(columns, onlyAppend);
    }

    public ColumnEdits and(ColumnEdits later) {
        Set<String> both = new HashSet<>(columns);
        both.addAll(later.columns);
        return new ColumnEdits(both, onlyAppend && later.onlyAppend);
    }

    public boolean covers(SourceTable.Column column) {
        return columns.contains(column.lowerCaseName());
    }
}
