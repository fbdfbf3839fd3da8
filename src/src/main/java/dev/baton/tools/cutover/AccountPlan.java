package dev.baton.tools.cutover;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Grants;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the accounts and grants that the target lacks. It changes no password. */
final class AccountPlan {
    private static final String ACCOUNTS = """
            SELECT User, Host, plugin FROM mysql.user
            WHERE User NOT IN ('mysql.sys', 'mysql.session', 'mysql.infoschema') ORDER BY 1, 2""";

    /** @param create holds the password's hash */
    private record Account(String plugin, String create, List<String> grants) {}

    private final CutoverPlan plan;
    private final Map<String, Account> onTarget;
    private final Set<String> plugins = new HashSet<>();
    private final Set<String> privileges = new HashSet<>(Set.of("ALL PRIVILEGES", "USAGE"));
    private final boolean partialRevokes;

    private final Map<String, Account> created = new HashMap<>();
    private final List<CutoverPlan.Change> creates = new ArrayList<>();
    private final Set<CutoverPlan.Change> grants = new LinkedHashSet<>();

    private AccountPlan(Connection target, Map<String, Account> onTarget, CutoverPlan plan) throws SQLException {
        this.plan = plan;
        this.onTarget = onTarget;
        plugins.addAll(Queries.strings(
                target, "SELECT PLUGIN_NAME FROM information_schema.PLUGINS WHERE PLUGIN_STATUS = 'ACTIVE'"));
        Queries.strings(target, "SHOW PRIVILEGES").forEach(name -> privileges.add(name.toUpperCase(Locale.ROOT)));
        partialRevokes = Queries.globalVariables(target, "partial_revokes").containsValue("ON");
    }

    static void plan(List<CutoverChannel> channels, CutoverPlan plan) throws SQLException {
        AccountPlan accounts = channels.get(0)
                .askTarget(target -> {
                    Map<String, Account> all = read(target);
                    return all == null
                            ? Optional.<AccountPlan>empty()
                            : Optional.of(new AccountPlan(target, all, plan));
                })
                .orElse(null);
        for (CutoverChannel channel : channels) {
            Map<String, Account> onSource = channel.askSource(
                            "Reading the accounts", source -> Optional.ofNullable(read(source)))
                    .orElse(null);
            if (accounts == null || onSource == null) {
                problemsOf(channel, plan)
                        .add("The accounts cannot be compared. Grant SELECT on mysql.* to baton's account on "
                                + (accounts == null ? "the target." : "the source of channel " + channel + "."));
            } else {
                onSource.forEach((name, account) -> accounts.compare(channel, name, account));
            }
        }
        if (accounts != null) {
            if (!accounts.creates.isEmpty() && !new Grants(channels.get(0).target).hasAny("CREATE USER")) {
                plan.obstacles.add("To create accounts, baton's account on the target needs CREATE USER.");
            }
            // A default role must exist before its user.
            accounts.creates.sort(Comparator.comparing(change -> change.sql().contains(" DEFAULT ROLE ")));
            plan.accounts.addAll(accounts.creates);
            plan.accounts.addAll(accounts.grants);
        }
    }

    /** What keeps an account from being created only keeps a cutover from going on if it was to create them. */
    private static Set<String> problemsOf(CutoverChannel channel, CutoverPlan plan) {
        return channel.apply.options().replicateAccounts() ? plan.obstacles : plan.notes;
    }

    private void compare(CutoverChannel channel, String name, Account account) {
        Account present = onTarget.get(name);
        List<GrantLine> held = present == null
                ? List.of()
                : present.grants.stream()
                        .map(GrantLine::parse)
                        .filter(Objects::nonNull)
                        .toList();
        if (present == null) {
            create(channel, name, account);
        }
        for (String text : account.grants) {
            GrantLine line = GrantLine.parse(text);
            if (line == null) {
                problemsOf(channel, plan).add("A grant of " + name + " has a form that baton does not know.");
                continue;
            }
            line = line.through(channel.filter);
            line = line == null ? null : line.missingFrom(held);
            if (line != null) {
                grant(channel, name, line);
            }
        }
    }

    private void create(CutoverChannel channel, String name, Account account) {
        Account first = created.putIfAbsent(name, account);
        if (first == null) {
            add(channel, creates, new CutoverPlan.Change("CREATE USER " + name, account.create));
            if (!plugins.contains(account.plugin)) {
                problemsOf(channel, plan)
                        .add("Account " + name + " needs the plugin " + account.plugin
                                + ", which the target lacks. Create it there with another.");
            }
        } else if (!first.create.equals(account.create)) {
            plan.notes.add("The sources define account " + name + " in different ways. The first one's counts.");
        }
    }

    private void grant(CutoverChannel channel, String name, GrantLine line) {
        if (line.revokes() && !partialRevokes) {
            problemsOf(channel, plan).add("Account " + name + " needs partial_revokes = ON on the target.");
        }
        GrantLine unknown = line.isGlobal() ? line.keeping(privilege -> !privileges.contains(privilege)) : null;
        if (unknown != null) {
            plan.notes.add("The target's version does not know this: " + unknown.sql(name));
        }
        GrantLine known = unknown == null ? line : line.keeping(privileges::contains);
        if (known != null) {
            add(channel, grants, new CutoverPlan.Change(known.sql(name), known.sql(name)));
        }
    }

    private void add(CutoverChannel channel, Collection<CutoverPlan.Change> changes, CutoverPlan.Change change) {
        if (channel.apply.options().replicateAccounts()) {
            changes.add(change);
        } else {
            plan.notes.add("The target lacks this, which --replicate-accounts would run: " + change);
        }
    }

    /** By their quoted names. Null if baton's account may not see them. */
    private static @Nullable Map<String, Account> read(Connection connection) throws SQLException {
        Map<String, String> pluginOf = new LinkedHashMap<>();
        Map<String, Account> accounts = new LinkedHashMap<>();
        try {
            Queries.forEachRow(
                    connection,
                    ACCOUNTS,
                    List.of(),
                    row -> pluginOf.put(
                            Sql.name(row.getString(1)) + "@" + Sql.name(row.getString(2)), row.getString(3)));
            for (Map.Entry<String, String> account : pluginOf.entrySet()) {
                String name = account.getKey();
                accounts.put(
                        name,
                        new Account(
                                account.getValue(),
                                Queries.string(connection, "SHOW CREATE USER " + name),
                                Queries.strings(connection, "SHOW GRANTS FOR " + name)));
            }
            return accounts;
        } catch (SQLException e) {
            CutoverChannel.throwUnlessDenied(e);
            return null;
        }
    }
}
