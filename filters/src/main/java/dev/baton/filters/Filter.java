package dev.baton.filters;

import dev.baton.filters.FilterRules.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's three steps: rewrite the database, test the database, test the tables. Every test takes names that are
 * already rewritten. Immutable.
 */
public final class Filter {
    private static final Verdict NO_RULE = new Verdict(true, "no rule excludes it");
    private static final Verdict DATABASE_NOT_INCLUDED = new Verdict(false, "no --replicate-do-db names the database");
    private static final Verdict TABLE_NOT_INCLUDED =
            new Verdict(false, "no --replicate-do-table or --replicate-wild-do-table matches");
    private static final List<Kind> TABLE_KINDS_IN_ORDER =
            List.of(Kind.DO_TABLE, Kind.IGNORE_TABLE, Kind.WILD_DO_TABLE, Kind.WILD_IGNORE_TABLE);

    private record TableRule(String name, @Nullable Wildcard wildcard, Verdict verdict) {
        boolean matches(String table) {
            return wildcard == null ? name.equals(table) : wildcard.matches(table);
        }

        boolean decidesFor(String database) {
            if (wildcard == null) {
                return verdict.applies() && name.startsWith(database + ".");
            }
            return verdict.applies() ? wildcard.matchesSomeTableOf(database) : wildcard.matchesEveryTableOf(database);
        }
    }

    private final boolean ignoreCase;
    private final Map<String, String> rewrites = new HashMap<>();
    private final Map<String, Verdict> databaseRules = new HashMap<>();
    private final List<TableRule> tableRules = new ArrayList<>();
    private final Verdict otherDatabases;
    private final Verdict otherTables;
    private final boolean hasWildDo;
    private final Routing routing;

    /** @param ignoreCase whether the target's {@code lower_case_table_names} is not 0 */
    public Filter(FilterRules rules, boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
        for (String pair : rules.of(Kind.REWRITE_DB)) {
            String[] sides = pair.split(FilterRules.ARROW, 2);
            rewrites.putIfAbsent(fold(sides[0].strip()), fold(sides[1].strip()));
        }
        boolean hasDoDb = !rules.of(Kind.DO_DB).isEmpty();
        Kind databaseKind = hasDoDb ? Kind.DO_DB : Kind.IGNORE_DB;
        for (String database : rules.of(databaseKind)) {
            databaseRules.put(fold(database), verdict(hasDoDb, databaseKind, database));
        }
        for (Kind kind : TABLE_KINDS_IN_ORDER) {
            boolean wild = kind == Kind.WILD_DO_TABLE || kind == Kind.WILD_IGNORE_TABLE;
            boolean includes = kind == Kind.DO_TABLE || kind == Kind.WILD_DO_TABLE;
            for (String value : rules.of(kind)) {
                Wildcard wildcard = wild ? new Wildcard(value, ignoreCase) : null;
                tableRules.add(new TableRule(fold(value), wildcard, verdict(includes, kind, value)));
            }
        }
        hasWildDo = !rules.of(Kind.WILD_DO_TABLE).isEmpty();
        otherDatabases = hasDoDb ? DATABASE_NOT_INCLUDED : NO_RULE;
        otherTables = hasWildDo || !rules.of(Kind.DO_TABLE).isEmpty() ? TABLE_NOT_INCLUDED : NO_RULE;
        routing = new Routing(rules, this, ignoreCase);
    }

    public Routing routing() {
        return routing;
    }

    public TableName fold(TableName table) {
        return new TableName(fold(table.database()), fold(table.table()));
    }

    /** A name as the target stores it. */
    public String fold(String name) {
        if (!ignoreCase) {
            return name;
        }
        // MySQL maps each character alone, whereas String.toLowerCase looks at its neighbours.
        int[] lower = name.codePoints().map(Character::toLowerCase).toArray();
        return new String(lower, 0, lower.length);
    }

    public String rewrite(String database) {
        String folded = fold(database);
        return rewrites.getOrDefault(folded, folded);
    }

    /** The name that the tests take. A route does not change it. */
    public TableName rewrite(TableName table) {
        return new TableName(rewrite(table.database()), fold(table.table()));
    }

    public boolean hasRewrites() {
        return !rewrites.isEmpty();
    }

    /** Whether more than one database is rewritten to this one. */
    public boolean mergesInto(String database) {
        return Collections.frequency(rewrites.values(), database) > 1;
    }

    /** Both tests, as for a rows event. */
    public Verdict decide(TableName table) {
        return decide(table.database(), List.of(table));
    }

    /** Both tests, as MySQL has them for a statement: the first changed table that a rule matches decides. */
    public Verdict decide(String defaultDatabase, List<TableName> changed) {
        Verdict database = databaseRules.getOrDefault(defaultDatabase, otherDatabases);
        if (!database.applies() || changed.isEmpty()) {
            return database;
        }
        for (TableName table : changed) {
            String name = table.toString();
            Verdict hit = firstHit(rule -> rule.matches(name));
            if (hit != null) {
                return hit;
            }
        }
        return otherTables.applies() ? database : otherTables;
    }

    /** MySQL's test for CREATE, ALTER and DROP DATABASE. */
    public Verdict decideDatabaseStatement(String database) {
        if (!databaseRules.isEmpty()) {
            return decide(database, List.of());
        }
        Verdict hit = firstHit(rule -> rule.wildcard() != null && rule.matches(database + "."));
        if (hit != null) {
            return hit;
        }
        return hasWildDo ? TABLE_NOT_INCLUDED : NO_RULE;
    }

    /** Whether the rules let any table of the database through. */
    public Verdict decideAnyTableOf(String database) {
        Verdict verdict = decide(database, List.of());
        if (!verdict.applies()) {
            return verdict;
        }
        Verdict hit = firstHit(rule -> rule.decidesFor(database));
        return hit != null ? hit : otherTables;
    }

    /**
     * The change to the rules that turns a table's verdict round, such as "add --replicate-do-table=a.b".
     *
     * @param family a pattern for the table and others like it, used where a pattern would have its way
     */
    public String adviceToReverse(TableName table, @Nullable String family) {
        Verdict verdict = decide(table);
        if (verdict.equals(DATABASE_NOT_INCLUDED)) {
            return add(Kind.DO_DB, table.database());
        }
        if (verdict.equals(TABLE_NOT_INCLUDED)) {
            return family != null ? add(Kind.WILD_DO_TABLE, family) : add(Kind.DO_TABLE, table.toString());
        }
        if (!verdict.applies() || verdict.reason().startsWith("--" + Kind.DO_TABLE.option())) {
            return "remove or narrow " + verdict.reason();
        }
        return family != null && !hasWildDo
                ? add(Kind.WILD_IGNORE_TABLE, family)
                : add(Kind.IGNORE_TABLE, table.toString());
    }

    private static String add(Kind kind, String value) {
        return "add --" + kind.option() + "=" + Shell.quote(value);
    }

    private @Nullable Verdict firstHit(Predicate<TableRule> test) {
        for (TableRule rule : tableRules) {
            if (test.test(rule)) {
                return rule.verdict();
            }
        }
        return null;
    }

    private static Verdict verdict(boolean applies, Kind kind, String value) {
        return new Verdict(applies, "--" + kind.option() + "=" + value);
    }
}
