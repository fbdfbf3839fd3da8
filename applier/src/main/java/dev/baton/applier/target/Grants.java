package dev.baton.applier.target;

import dev.baton.applier.schema.Queries;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The privileges of baton's account on the target, those of its active roles included. */
public final class Grants {
    private static final String NAME = "(\\*|`(?:[^`]|``)*+`)";
    private static final Pattern LINE =
            Pattern.compile("(GRANT|REVOKE) (.*?) ON " + NAME + "\\." + NAME + " (?:TO|FROM) ");

    private final List<String> lines;

    public Grants(Target target) throws SQLException {
        try (Connection connection = target.pool().getConnection()) {
            lines = Queries.strings(connection, "SHOW GRANTS");
        }
    }

    /** Without TRIGGER an account sees none of a table's triggers, and they fire all the same. */
    public boolean seesTriggersOf(TableName table) {
        boolean global = false;
        boolean revoked = false;
        for (String line : lines) {
            Matcher grant = LINE.matcher(line);
            if (!grant.lookingAt() || !includesTrigger(grant.group(2))) {
                continue;
            }
            String database = unquoted(grant.group(3));
            if (grant.group(3).equals("*")) {
                global = true;
            } else if (grant.group(1).equals("REVOKE")) {
                revoked |= database.equals(table.database());
            } else if (grant.group(4).equals("*")
                    ? new Wildcard(database, false).matches(table.database())
                    : table.equals(new TableName(database, unquoted(grant.group(4))))) {
                return true;
            }
        }
        return global && !revoked;
    }

    private static boolean includesTrigger(String privileges) {
        return privileges.equals("ALL PRIVILEGES")
                || List.of(privileges.split(", ?", -1)).contains("TRIGGER");
    }

    private static String unquoted(String name) {
        return name.equals("*") ? name : name.substring(1, name.length() - 1).replace("``", "`");
    }
}
