package dev.baton.copy.scan;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.filters.FilterRules;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Tells from an account's grants where the filters may pass a table that the server does not list for it. */
public final class HiddenTables {
    public static final String REMEDY =
            "Grant the source's account SELECT on it, or narrow the filters to what it can read,"
                    + " such as with --replicate-wild-do-table=DATABASE.%. With SHOW DATABASES, it needs SELECT only on the"
                    + " databases that exist.";

    /** Stands for any name that no rule or grant has. */
    private static final String ANY = "%";

    private HiddenTables() {}

    /** One table for each such database. Either part of its name may be a pattern. */
    public static List<TableName> of(Connection connection, FilterRules rules, Predicate<TableName> wanted)
            throws SQLException {
        Grants grants = new Grants(connection);
        Set<String> databases = new TreeSet<>(grants.revokedDatabases());
        Set<String> tables = new LinkedHashSet<>(List.of(ANY));
        Set<String> named = new TreeSet<>(rules.of(FilterRules.Kind.DO_DB));
        for (String rule : rules.of(FilterRules.Kind.DO_TABLE)) {
            add(rule, named, tables);
        }
        for (String rule : rules.of(FilterRules.Kind.WILD_DO_TABLE)) {
            // Without its escapes, a pattern is one of the names that it matches.
            add(rule.replaceAll("\\\\(.)", "$1"), named, tables);
        }
        // Rules name a database as it is rewritten.
        List<String[]> rewrites = rules.of(FilterRules.Kind.REWRITE_DB).stream()
                .map(rule -> rule.split("->", 2))
                .toList();
        rewrites.forEach(rewrite -> named.remove(rewrite[1].strip()));
        rewrites.forEach(rewrite -> named.add(rewrite[0].strip()));
        if (!grants.hasAny("SELECT")) {
            databases.addAll(Queries.strings(connection, "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA"));
            if (!grants.hasAny("SHOW DATABASES")) {
                databases.addAll(named);
                databases.add(ANY);
            }
        }
        databases.removeAll(ScannedServer.SYSTEM_DATABASES);
        boolean ignoreCase =
                !Queries.strings(connection, "SELECT @@lower_case_table_names").contains("0");
        UnaryOperator<String> fold = name -> ignoreCase ? Names.lower(name) : name;
        return databases.stream()
                .flatMap(database -> tables.stream()
                        .map(table -> new TableName(fold.apply(database), fold.apply(table)))
                        .filter(table -> wanted.test(table) && !grants.has("SELECT", table))
                        .limit(1))
                .toList();
    }

    private static void add(String rule, Set<String> databases, Set<String> tables) {
        int dot = rule.indexOf('.');
        databases.add(rule.substring(0, dot));
        tables.add(rule.substring(dot + 1));
    }

    /** The cause of a stop. */
    public static String describe(List<TableName> hidden) {
        return "The filters pass " + hidden.stream().map(TableName::toString).collect(Collectors.joining(", "))
                + ", which the source's account cannot read, so tables may be missed.";
    }
}
