package dev.baton.applier.mysql.target;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The privileges of a connection's account, those of its active roles included. Grants on columns do not count. */
public final class Grants {
    private static final String NAME = "(\\*|`(?:[^`]|``)*+`)";
    private static final Pattern LINE =
            Pattern.compile("(GRANT|REVOKE) (.*?) ON " + NAME + "\\." + NAME + " (?:TO|FROM) ");

    /** @param database null for all, as is {@code table} */
    private record Line(
            boolean revokes,
            List<String> privileges,
            @Nullable String database,
            @Nullable String table) {
        boolean includes(String privilege) {
            return privileges.contains(privilege) || privileges.contains("ALL PRIVILEGES");
        }
    }

    private final List<Line> lines = new ArrayList<>();

    public Grants(Target target) throws SQLException {
        try (Connection connection = target.pool().getConnection()) {
            read(connection);
        }
    }

    /** The session must quote names in backticks. */
    public Grants(Connection connection) throws SQLException {
        read(connection);
    }

    private void read(Connection connection) throws SQLException {
        for (String text : Queries.strings(connection, "SHOW GRANTS")) {
            Matcher line = LINE.matcher(text);
            if (line.lookingAt()) {
                lines.add(new Line(
                        line.group(1).equals("REVOKE"),
                        List.of(line.group(2).split(", ?", -1)),
                        unquoted(line.group(3)),
                        unquoted(line.group(4))));
            }
        }
    }

    /** Whether the account has one of these on {@code *.*}. */
    public boolean hasAny(String... privileges) {
        return lines.stream()
                .anyMatch(line -> line.database == null && Stream.of(privileges).anyMatch(line::includes));
    }

    /** The databases that a partial revoke takes out of a global grant. */
    public List<String> revokedDatabases() {
        return lines.stream()
                .filter(Line::revokes)
                .map(Line::database)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Whether information_schema hides no table of the users from the account. */
    public boolean seesAllTables() {
        return Stream.of("SELECT", "INSERT", "UPDATE", "DELETE", "REFERENCES")
                .anyMatch(privilege -> hasAny(privilege)
                        && lines.stream()
                                .noneMatch(line -> line.revokes
                                        && line.includes(privilege)
                                        && !"mysql".equals(line.database)
                                        && !"sys".equals(line.database)));
    }

    public boolean has(String privilege, TableName table) {
        boolean global = false;
        boolean revoked = false;
        for (Line line : lines) {
            if (!line.includes(privilege)) {
                continue;
            }
            if (line.database == null) {
                global = true;
            } else if (line.revokes) {
                revoked |= line.database.equals(table.database());
            } else if (line.table == null
                    ? new Wildcard(line.database, false).matches(table.database())
                    : table.equals(new TableName(line.database, line.table))) {
                return true;
            }
        }
        return global && !revoked;
    }

    private static @Nullable String unquoted(String name) {
        return name.equals("*") ? null : Sql.unquoteName(name);
    }
}
