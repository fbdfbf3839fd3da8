package dev.baton.applier.merge;

import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.filters.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a list of column names, all in lower case, through statements. */
final class ColumnNames {
    private ColumnNames() {}

    /** As MySQL does it: drops and renames go by the old names, and then the places by the new. */
    static List<String> after(List<String> before, List<Clause> statement) {
        List<String> names = new ArrayList<>();
        for (String name : before) {
            Clause clause = changing(name, statement);
            if (clause == null || !clause.newName().isEmpty()) {
                names.add(clause == null ? name : clause.newName());
            }
        }
        for (Clause clause : statement) {
            if (clause.places()) {
                names.remove(clause.newName());
                names.add(clause.after() == null ? names.size() : names.indexOf(clause.after()) + 1, clause.newName());
            }
        }
        return names;
    }

    /** The clause that drops, renames or redefines a column which was there before the statement. */
    static @Nullable Clause changing(String name, List<Clause> statement) {
        for (Clause clause : statement) {
            if (clause.action() != Clause.Action.ADD_COLUMN && clause.column().equals(name)) {
                return clause;
            }
        }
        return null;
    }

    static List<String> lower(List<String> names) {
        return names.stream().map(Names::lower).toList();
    }

    /** Empty unless the source logs them. */
    static List<String> loggedIn(TableMap map) {
        return lower(map.columns().stream()
                .map(SourceColumn::name)
                .filter(Objects::nonNull)
                .toList());
    }

    /** Those that a shard can have: all but the {@code --source-column}. */
    static List<String> of(TableDefinition table, @Nullable String sourceColumn) {
        return lower(table.columns().stream()
                .map(ColumnDefinition::name)
                .filter(name -> !name.equalsIgnoreCase(sourceColumn))
                .toList());
    }

    static String count(int columns) {
        return columns == 1 ? "1 column" : columns + " columns";
    }

    static String show(List<String> names) {
        return "(" + Printable.of(String.join(", ", names)) + ")";
    }
}
