package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.filters.Routing;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which of the source's objects the filters want, and which of those the target has been given. A change of the filters
 * sets the two apart until the new objects have been created.
 */
public final class CopyScope {

    private final TableFilter wanted;
    private final List<TableFilter> earlier;
    private final boolean settled;
    private final Set<TableName> missing;

    /**
     * @param earlier every filter that the log has been applied under since the last objects were created; none before
     *     the first copy
     */
    private CopyScope(TableFilter wanted, List<TableFilter> earlier, boolean settled, Set<TableName> missing) {
        this.missing = missing;
        this.wanted = wanted;
        this.earlier = earlier;
        this.settled = settled;
    }

    /** For a channel that has no checkpoint yet. */
    public static CopyScope ofNewChannel(ChannelTarget channelTarget) {
        return of(channelTarget.options(), channelTarget.target(), RuleHistory.NONE);
    }

    /** For a known channel whose rules are on record. */
    public static CopyScope onRecord(ChannelTarget target) throws SQLException {
        return of(
                target.options(),
                target.target(),
                requireNonNull(CopyNeeds.storeOf(target).rules()));
    }

    static CopyScope of(ApplierOptions options, Target target, RuleHistory history) {
        boolean ignoreCase = target.facts().ignoresCase();
        TableFilter wanted = TablePlanning.filterOf(options, ignoreCase);
        wanted.rowAndColumnRules().readInherited(target, options.channel());
        return new CopyScope(
                wanted,
                history.all().stream()
                        .map(rules -> rules.filter(options, ignoreCase))
                        .toList(),
                history.covers(CopyRules.of(options)),
                Set.of());
    }

    /** These count as new too. One with an empty name stands for its database. */
    CopyScope without(Set<TableName> tables) {
        return new CopyScope(wanted, earlier, settled, tables);
    }

    /** Whether the target has every object that is wanted. */
    public boolean isSettled() {
        return settled && missing.isEmpty();
    }

    /** Whether the target has none yet. */
    public boolean isFirst() {
        return earlier.isEmpty();
    }

    public TableName target(TableName source) {
        return wanted.destinationOf(source);
    }

    /** Routes move tables only, so a database and its routines stay where the rewrites put them. */
    String targetDatabase(String source) {
        return wanted.rules().rewrite(source);
    }

    /** Whether the filters mean the table to share its place on the target. */
    boolean isShard(TableName source) {
        return wanted.rules().routing().isShard(source);
    }

    RowRules.OfTable rowRules(TableName table) {
        return wanted.rowAndColumnRules().rowsOf(table);
    }

    RowAndColumnRules rowAndColumnRules() {
        return wanted.rowAndColumnRules();
    }

    public boolean wants(TableName table) {
        return !ScannedServer.SYSTEM_DATABASES.contains(table.database())
                && wanted.decide(table).applies();
    }

    public boolean wantsDatabase(String database) {
        return !ScannedServer.SYSTEM_DATABASES.contains(database)
                && wanted.decideDatabase(database).applies();
    }

    /** Whether the table or view is wanted, and has yet to be created or filled under the present rules. */
    public boolean isNew(TableName table) {
        return missing.contains(table)
                || (lacks(filter -> filter.decide(table).applies()
                                && filter.destinationOf(table).equals(target(table))
                                && wanted.rowAndColumnRules().followOn(filter.rowAndColumnRules(), table)
                                && keepsSourceColumn(filter.rules().routing(), table))
                        && wants(table));
    }

    /** Without it, a change would find the rows of other shards too. */
    private boolean keepsSourceColumn(Routing before, TableName table) {
        return !before.addsSourceColumn(table)
                || Objects.equals(
                        before.sourceColumnOf(table), wanted.rules().routing().sourceColumnOf(table));
    }

    /** The same for a database, with its routines and events. */
    public boolean isNewDatabase(String database) {
        return missing.contains(new TableName(database, ""))
                || (lacks(filter -> filter.decideDatabase(database).applies()
                                && filter.rules().rewrite(database).equals(targetDatabase(database)))
                        && wantsDatabase(database));
    }

    /** Whether the statement defines something that is new. */
    public boolean isNew(StatementObjects statement) {
        return statement.names().stream().anyMatch(newIn(statement));
    }

    Predicate<TableName> newIn(StatementObjects statement) {
        return switch (statement.effect()) {
            case ON_MEMBERS, ON_DATABASE, DROPS_DATABASE -> name -> isNewDatabase(name.database());
            case WRITES, CREATES_TABLE, REDEFINES, DROPS, KEEPS_ROWS, OTHER -> this::isNew;
        };
    }

    private boolean lacks(Predicate<TableFilter> hadIt) {
        return !settled && (earlier.isEmpty() || !earlier.stream().allMatch(hadIt));
    }
}
