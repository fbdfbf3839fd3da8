package dev.baton.tools.cutover;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of SHOW GRANTS, without its account.
 *
 * @param privileges with one entry for each column of a privilege on columns; or roles
 * @param kind "PROCEDURE ", "FUNCTION " or empty
 * @param object such as {@code `shop`.*}; for PROXY an account, and empty for roles
 * @param option "GRANT", "ADMIN" or empty
 */
record GrantLine(boolean revokes, List<String> privileges, String kind, String object, String option) {
    private static final String NAME = "(?:`(?:[^`]|``)*+`|'(?:[^'\\\\]|''|\\\\.)*+')";
    private static final Pattern LINE = Pattern.compile("(?s)(GRANT|REVOKE) ((?:" + NAME + "|(?! ON | TO )[^`'])++)"
            + "(?: ON (PROCEDURE |FUNCTION )?((?:" + NAME + "|[*.@])++))? (?:TO|FROM) " + NAME + "@" + NAME
            + "(?: WITH (GRANT|ADMIN) OPTION)?");
    private static final Pattern ITEM = Pattern.compile(
            "(" + NAME + "@" + NAME + "|[A-Z][A-Z0-9_ ]*[A-Z0-9])(?: \\(((?:" + NAME + "|[^`)])++)\\))?");
    private static final Pattern QUOTED = Pattern.compile(NAME);
    private static final Pattern COLUMN = Pattern.compile(NAME + "|[^, ][^,]*");
    private static final Pattern OBJECT = Pattern.compile("(" + NAME + ")\\.(\\*|" + NAME + ")");

    /** Null if it has an unknown form. */
    static @Nullable GrantLine parse(String text) {
        Matcher line = LINE.matcher(text);
        if (!line.matches()) {
            return null;
        }
        List<String> privileges = new ArrayList<>();
        for (Matcher item = ITEM.matcher(line.group(2)); item.find(); ) {
            if (item.group(2) == null) {
                privileges.add(item.group(1));
            }
            for (Matcher column = COLUMN.matcher(Objects.toString(item.group(2), "")); column.find(); ) {
                // 5.7 does not quote columns.
                String name = column.group();
                privileges.add(item.group(1) + " (" + (name.startsWith("`") ? name : Sql.name(name)) + ")");
            }
        }
        return new GrantLine(
                line.group(1).equals("REVOKE"),
                privileges,
                Objects.toString(line.group(3), ""),
                inBackticks(Objects.toString(line.group(4), "")),
                Objects.toString(line.group(5), ""));
    }

    /** 5.7 has the account of a PROXY in single quotes. */
    private static String inBackticks(String object) {
        return QUOTED.matcher(object)
                .replaceAll(name -> Matcher.quoteReplacement(
                        name.group().startsWith("'") ? Sql.name(Sql.unquoteString(name.group())) : name.group()));
    }

    boolean isGlobal() {
        return object.equals("*.*");
    }

    /** Under the names that the target has. Null if the filters leave its object out. */
    @Nullable
    GrantLine through(TableFilter filter) {
        Matcher parts = OBJECT.matcher(object);
        if (!parts.matches()) {
            return this;
        }
        String database = Sql.unquoteName(parts.group(1));
        if (ScannedServer.SYSTEM_DATABASES.contains(database)) {
            return this;
        } else if (parts.group(2).equals("*")) {
            return throughDatabase(database, filter);
        }
        TableName name = new TableName(database, Sql.unquoteName(parts.group(2)));
        if (kind.isEmpty()) {
            return filter.decide(name).applies() ? on(Sql.name(filter.destinationOf(name))) : null;
        }
        return filter.decideDatabase(database).applies()
                ? on(Sql.name(new TableName(filter.rules().rewrite(database), name.table())))
                : null;
    }

    /** Here the name may be a pattern. A revoke stays even for a filtered database, lest the account gain by its loss. */
    private @Nullable GrantLine throughDatabase(String pattern, TableFilter filter) {
        String database = pattern.replace("\\_", "_");
        if (pattern.contains("%")) {
            return this;
        } else if (!revokes && !filter.decideDatabase(database).applies()) {
            return null;
        }
        String rewritten = filter.rules().rewrite(database);
        return on(Sql.name(database.equals(pattern) ? rewritten : rewritten.replace("_", "\\_")) + ".*");
    }

    /** What of it an account with these lines lacks. Null if nothing. */
    @Nullable
    GrantLine missingFrom(List<GrantLine> held) {
        Set<String> have = new HashSet<>();
        for (GrantLine line : held) {
            if (line.revokes == revokes
                    && (line.kind + line.object).equals(kind + object)
                    && (option.isEmpty() || option.equals(line.option))) {
                have.addAll(line.privileges);
            }
        }
        if (option.isEmpty() || !have.isEmpty()) {
            have.add("USAGE");
        }
        // From 8.0 on, a global ALL PRIVILEGES is shown as a list.
        if (have.containsAll(List.of("SUPER", "CREATE USER", "CREATE TABLESPACE", "SHUTDOWN"))) {
            have.add("ALL PRIVILEGES");
        }
        boolean all = !isGlobal() && have.contains("ALL PRIVILEGES");
        return keeping(privilege -> !all && !have.contains(privilege));
    }

    /** Null if none passes. */
    @Nullable
    GrantLine keeping(Predicate<String> test) {
        List<String> kept = privileges.stream().filter(test).toList();
        return kept.isEmpty() ? null : new GrantLine(revokes, kept, kind, object, option);
    }

    private GrantLine on(String other) {
        return new GrantLine(revokes, privileges, kind, other, option);
    }

    String sql(String account) {
        return (revokes ? "REVOKE " : "GRANT ")
                + String.join(", ", privileges)
                + (object.isEmpty() ? "" : " ON " + kind + object)
                + (revokes ? " FROM " : " TO ")
                + account
                + (option.isEmpty() ? "" : " WITH " + option + " OPTION");
    }
}
