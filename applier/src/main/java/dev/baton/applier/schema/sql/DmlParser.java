package dev.baton.applier.schema.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the tables that INSERT, REPLACE, UPDATE, DELETE or LOAD writes, as opposed to those it only reads. */
public final class DmlParser {
    public static final Set<String> VERBS = Set.of("INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "WITH");
    public static final Set<String> MODIFIERS = Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE");

    private static final Set<String> SUBQUERY = Set.of("SELECT", "WITH", "VALUES", "TABLE");
    private static final Set<String> AFTER_TABLES = Set.of("SET", "WHERE");
    private static final Set<String> NOT_AN_ALIAS = Set.of(
            "SET",
            "WHERE",
            "ON",
            "USING",
            "JOIN",
            "INNER",
            "CROSS",
            "LEFT",
            "RIGHT",
            "NATURAL",
            "STRAIGHT_JOIN",
            "USE",
            "IGNORE",
            "FORCE");

    /** One entry of a table list. A subquery has no table. */
    private record TableReference(
            @Nullable Name table, @Nullable String alias) {}

    private final Cursor in;
    private final long updatedTables;
    private final Set<String> commonTables = new HashSet<>();

    DmlParser(Cursor in, long updatedTables) {
        this.in = in;
        this.updatedTables = updatedTables;
    }

    public List<Name> writtenTables() {
        if (in.accept("WITH")) {
            in.accept("RECURSIVE");
            do {
                commonTables.add(in.name().object());
                in.skipTo(Set.of("AS"));
                in.take();
                in.skipTerm();
            } while (in.accept(","));
        }
        String verb = in.take().key();
        in.skipAll(MODIFIERS);
        return switch (verb) {
            case "INSERT", "REPLACE" -> {
                in.accept("INTO");
                yield List.of(in.name());
            }
            case "LOAD" -> {
                in.skipTo(Set.of("TABLE"));
                in.take();
                yield List.of(in.name());
            }
            case "UPDATE" -> update();
            case "DELETE" -> delete();
            default -> List.of();
        };
    }

    private List<Name> update() {
        List<TableReference> references = references();
        Set<Name> assigned = new HashSet<>();
        boolean unqualifiedColumn = references.size() == 1;
        if (!unqualifiedColumn && in.accept("SET")) {
            do {
                List<Token> column = in.dottedParts();
                if (column.size() == 1) {
                    unqualifiedColumn = true;
                } else {
                    assigned.add(resolve(in.name(column.subList(0, column.size() - 1)), references));
                }
                in.skipTo(Set.of(",", "WHERE"));
            } while (in.accept(","));
        }
        // Only the source knows whose an unqualified column is. Its mask counts the tables inside views and
        // subqueries too, so where that shows, every table is taken to be written.
        boolean maskFits = updatedTables != 0
                && Long.SIZE - Long.numberOfLeadingZeros(updatedTables) <= references.size()
                && references.stream().allMatch(reference -> reference.table() != null);
        List<Name> written = new ArrayList<>();
        for (int i = 0; i < references.size(); i++) {
            Name table = references.get(i).table();
            boolean inMask = !maskFits || (updatedTables >>> i & 1) != 0;
            if (table != null && (assigned.contains(table) || (unqualifiedColumn && inMask))) {
                written.add(table);
            }
        }
        return written.isEmpty() ? List.copyOf(assigned) : written;
    }

    private List<Name> delete() {
        boolean fromFirst = in.accept("FROM");
        List<Name> targets = new ArrayList<>();
        do {
            List<Token> parts = in.dottedParts();
            boolean starred = parts.size() > 1 && parts.get(parts.size() - 1).is("*");
            targets.add(in.name(starred ? parts.subList(0, parts.size() - 1) : parts));
        } while (in.accept(","));
        if (!in.accept(fromFirst ? "USING" : "FROM")) {
            return targets;
        }
        List<TableReference> references = references();
        return targets.stream().map(target -> resolve(target, references)).toList();
    }

    /** Names that differ only in case are one name on some sources, and two on others. */
    private static Name resolve(Name qualifier, List<TableReference> references) {
        Name found = qualifier;
        for (TableReference reference : references) {
            Name table = reference.table();
            if (table == null) {
                continue;
            }
            String label = reference.alias() != null ? reference.alias() : table.object();
            boolean bothQualified = qualifier.database() != null && table.database() != null;
            if (!label.equalsIgnoreCase(qualifier.object())
                    || (bothQualified && !table.in("").database().equalsIgnoreCase(qualifier.database()))) {
                continue;
            }
            if (label.equals(qualifier.object())
                    && table.in("").database().equals(qualifier.in("").database())) {
                return table;
            }
            if (found.equals(qualifier) || label.equals(qualifier.object())) {
                found = table;
            }
        }
        return found;
    }

    private List<TableReference> references() {
        List<TableReference> references = new ArrayList<>();
        references.add(reference());
        while (!in.atEnd() && !in.current().in(AFTER_TABLES)) {
            boolean joins = (in.at("JOIN") && !in.previous().is("FOR")) || in.at("STRAIGHT_JOIN");
            if (joins || in.at(",")) {
                in.take();
                references.add(reference());
            } else {
                in.skipTerm();
            }
        }
        return references;
    }

    private TableReference reference() {
        while (in.accept("{", "OJ") || (in.at("(") && !in.following().in(SUBQUERY))) {
            if (!in.following().in(SUBQUERY)) {
                in.accept("(");
            }
        }
        Name table = null;
        if (in.accept("LATERAL") || in.accept("JSON_TABLE") || in.at("(")) {
            in.skipTerm();
        } else {
            Name name = in.name();
            table = name.database() == null && commonTables.contains(name.object()) ? null : name;
        }
        if (in.accept("PARTITION")) {
            in.skipTerm();
        }
        in.accept("AS");
        boolean aliased = in.current().isName() && !in.current().in(NOT_AN_ALIAS);
        return new TableReference(table, aliased ? in.nameOf(in.take()) : null);
    }
}
