package dev.baton.channel.checks;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.filters.TableName;
import dev.baton.text.Figures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a server says about itself and about baton's account there.
 *
 * @param role source or target
 * @param grants null if it does not tell, as without grant tables
 */
record ServerFacts(
        String role,
        Map<String, String> variables,
        String account,
        @Nullable Grants grants) {
    private static final String[] VARIABLES = {
        "version",
        "server_uuid",
        "server_id",
        "log_bin",
        "gtid_mode",
        "binlog_format",
        "binlog_row_image",
        "binlog_row_metadata",
        "binlog_row_value_options",
        "binlog_expire_logs_seconds",
        "lower_case_table_names",
        "max_allowed_packet",
        "read_only",
        "super_read_only",
        "local_infile",
        "div_precision_increment",
        "default_week_format",
        "group_concat_max_len",
        "block_encryption_mode",
        "log_bin_trust_function_creators"
    };

    static ServerFacts read(String role, Connection connection) throws SQLException {
        Map<String, String> variables = Queries.globalVariables(connection, VARIABLES);
        String account = Sql.account(Queries.string(connection, "SELECT CURRENT_USER()"));
        try {
            return new ServerFacts(role, variables, account, new Grants(connection));
        } catch (SQLException e) {
            if (TargetErrors.isConnectionLoss(e)) {
                throw e;
            }
            return new ServerFacts(role, variables, account, null);
        }
    }

    /** Empty if the server has no such variable. */
    String get(String variable) {
        return variables.getOrDefault(variable, "");
    }

    boolean is(String variable, String value) {
        return get(variable).equals(value);
    }

    long number(String variable) {
        return get(variable).isEmpty() ? 0 : Long.parseLong(get(variable));
    }

    /** Whether the account surely has none of these on {@code *.*}. */
    boolean lacks(String... privileges) {
        return grants != null && !grants.hasAny(privileges);
    }

    List<String> lacking(List<String> privileges, TableName table) {
        return privileges.stream()
                .filter(privilege -> grants != null && !grants.has(privilege, table))
                .toList();
    }

    /** @param consequence a clause that follows the privileges' names */
    Finding lackOf(Finding.Level level, int error, Collection<String> privileges, String on, String consequence) {
        String names = String.join(", ", privileges);
        return new Finding(
                level,
                Finding.Topic.PRIVILEGE,
                error,
                "The " + role + "'s account lacks " + names + ", " + consequence + ".",
                "On the " + role + ": GRANT " + names + " ON " + on + " TO " + account + ";");
    }

    /**
     * One finding for each database, since a grant is mostly for a whole one.
     *
     * @param consequence has a %s for the tables
     */
    List<Finding> lackOn(List<TableName> tables, Finding.Level level, List<String> privileges, String consequence) {
        Map<String, List<TableName>> byDatabase = tables.stream()
                .filter(table -> !lacking(privileges, table).isEmpty())
                .collect(Collectors.groupingBy(TableName::database, TreeMap::new, Collectors.toList()));
        List<Finding> findings = new ArrayList<>();
        byDatabase.forEach((database, affected) -> {
            Set<String> names = new LinkedHashSet<>();
            affected.forEach(table -> names.addAll(lacking(privileges, table)));
            int error = level == Finding.Level.WARNING ? 0 : ErrorNumber.TABLE_ACCESS_DENIED;
            findings.add(lackOf(level, error, names, Sql.name(database) + ".*", consequence.formatted(some(affected))));
        });
        return findings;
    }

    public static String some(List<TableName> tables) {
        return tables.get(0) + (tables.size() == 1 ? "" : " and " + Figures.counted(tables.size() - 1L, "other table"));
    }
}
