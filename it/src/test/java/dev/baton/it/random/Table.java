package dev.baton.it.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What the generator remembers of a table. */
final class Table {
    String name;
    final List<Column> columns = new ArrayList<>();

    /** The columns that statements find rows by: the primary key, if there is one. */
    final List<Column> handle = new ArrayList<>();

    /** The unique keys over whole columns, which a foreign key can refer to. */
    final List<List<Column>> uniqueKeys = new ArrayList<>();

    /** The columns in no key, which DDL may change. */
    final List<Column> payload = new ArrayList<>();

    boolean partitioned;
    boolean referenced;

    Table(String name) {
        this.name = name;
    }

    List<Column> columns(Predicate<Column> wanted) {
        return columns.stream().filter(wanted).toList();
    }

    static String names(List<Column> columns) {
        return String.join(", ", columns.stream().map(Column::name).toList());
    }
}
