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

    private final FilterRules rules;
    private final boolean ignoreCase;
    private final boolean followsWorkTables;
    private final Map<String, String> rewrites = new HashMap<>();
    private final Map<String, Verdict> databaseRules = new HashMap<>();
    private final List<TableRule> tableRules = new ArrayList<>();
    private final Verdict otherDatabases;
    private final Verdict otherTables;
    private final boolean hasWildDo;
    private final Routing routing;

    /** @param ignoreCase whether the target's {@code lower_case_table_names} is not 0 */
    public Filter(FilterRules rules, boolean ignoreCase) {
        this(rules, ignoreCase, false);
    }

    private Filter(FilterRules rules, boolean ignoreCase, boolean followsWorkTables) {
        this.rules = rules;
        this.ignoreCase = ignoreCase;
        this.followsWorkTables = followsWorkTables;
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

    /** The same rules, under which a {@link WorkTable} has the verdict and the route of its original. */
    public Filter followingWorkTables() {
        return new Filter(rules, ignoreCase, true);
    }

    List<WorkTable> asWorkTable(TableName table) {
        return followsWorkTables ? WorkTable.readingsOf(fold(table)) : List.of();
    }

    public Routing routing() {
        return routing;
    }

    public TableName fold(TableName table) {
        return ignoreCase ? table.lower() : table;
    }

    /** A name as the target stores it. */
    public String fold(String name) {
        return ignoreCase ? Names.lower(name) : name;
    }

    public String rewrite(String database) {
        String folded = fold(database);
        return rewrites.getOrDefault(folded, folded);
    }

    /** The name that the tests take. A route does not change it. */
    public TableName rewrite(TableName table) {
        return new TableName(rewrite(table.database()), fold(table.table()));
    }

    /** Whether any rule on databases or tables is given. */
    public boolean leavesAnyOut() {
        return !databaseRules.isEmpty() || !tableRules.isEmpty();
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
            Verdict hit = hitOf(table);
            if (hit != null) {
                return hit;
            }
        }
        return otherTables.applies() ? database : otherTables;
    }

    /** A work table follows its original, unless a rule names it exactly or leaves it out. */
    private @Nullable Verdict hitOf(TableName table) {
        Verdict own = firstHit(rule -> rule.matches(table.toString()));
        for (WorkTable work : asWorkTable(table)) {
            Verdict inherited = firstHit(rule -> rule.matches(work.original().toString()));
            boolean named =
                    tableRules.stream().anyMatch(rule -> rule.wildcard() == null && rule.matches(table.toString()));
            if (inherited != null && !named && (own == null || (own.applies() && !inherited.applies()))) {
                return inherited;
            }
        }
        return own;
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

    /** The change to the rules that turns a table's verdict round, such as "add --replicate-do-table=a.b". */
    public String adviceToReverse(TableName table) {
        Verdict verdict = decide(table);
        if (verdict.equals(DATABASE_NOT_INCLUDED)) {
            return add(Kind.DO_DB, table.database());
        }
        if (verdict.equals(TABLE_NOT_INCLUDED)) {
            return add(Kind.DO_TABLE, table.toString());
        }
        if (!verdict.applies() || verdict.reason().startsWith("--" + Kind.DO_TABLE.option())) {
            return "remove or narrow " + verdict.reason();
        }
        return add(Kind.IGNORE_TABLE, table.toString());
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
