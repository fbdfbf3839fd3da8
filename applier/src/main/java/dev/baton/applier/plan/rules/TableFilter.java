package dev.baton.applier.plan.rules;

import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import dev.baton.filters.Verdict;
import org.jspecify.annotations.Nullable;

/** Judges a table, for rows and statements alike: baton's built-in rules, then the channel's. */
public final class TableFilter {
    public static final String ACCOUNT_SCHEMA = "mysql";

    private static final Verdict OWN = new Verdict(false, "the baton schema holds the target's own checkpoints");
    private static final Verdict INSTRUMENTS = new Verdict(false, "performance_schema is never replicated");
    private static final Verdict ACCOUNTS =
            new Verdict(false, "accounts and the mysql schema are left out without --replicate-accounts");

    private static final Verdict SHARD_WORK =
            new Verdict(false, "it is one shard's work table of an online schema change");

    private final Filter filter;
    private final boolean leavesAccountsOut;
    private final RowAndColumnRules rowAndColumnRules;

    public TableFilter(
            Filter filter, Semantics semantics, boolean replicateAccounts, RowAndColumnRules rowAndColumnRules) {
        this.rowAndColumnRules = rowAndColumnRules;
        this.filter = semantics == Semantics.SAFE ? filter.followingWorkTables() : filter;
        this.leavesAccountsOut = semantics == Semantics.SAFE && !replicateAccounts;
    }

    /** The table on the target, after routes and rewrites. */
    public TableName destinationOf(TableName source) {
        return filter.routing().destinationOf(source);
    }

    public Verdict decide(TableName source) {
        Verdict refusal = builtIn(source, destinationOf(source));
        return refusal != null ? refusal : filter.decide(filter.rewrite(source));
    }

    /** Whether any table of a source database is replicated. */
    public Verdict decideDatabase(String source) {
        String target = filter.rewrite(source);
        Verdict refusal = builtIn(source, target);
        return refusal != null ? refusal : filter.decideAnyTableOf(target);
    }

    public RowAndColumnRules rowAndColumnRules() {
        return rowAndColumnRules;
    }

    public Filter rules() {
        return filter;
    }

    /** A route neither frees a table from a built-in rule, nor leads one into a database that such a rule protects. */
    public @Nullable Verdict builtIn(TableName source, TableName target) {
        if (filter.routing().asWorkTableOfShard(source) != null) {
            return SHARD_WORK;
        }
        Verdict refusal = builtIn(source.database(), target.database());
        return refusal != null || filter.routing().routeOf(source) == null
                ? refusal
                : builtIn(source.database(), filter.rewrite(source.database()));
    }

    /** The built-in rule that keeps a source database from being written to a target database, if one does. */
    public @Nullable Verdict builtIn(String source, String target) {
        if (filter.fold(source).equals(Target.SCHEMA) || target.equals(Target.SCHEMA)) {
            return OWN;
        }
        if (target.equals("performance_schema")) {
            return INSTRUMENTS;
        }
        return leavesAccountsOut && target.equals(ACCOUNT_SCHEMA) ? ACCOUNTS : null;
    }
}
