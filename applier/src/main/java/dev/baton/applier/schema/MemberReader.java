package dev.baton.applier.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Reads the members of an ENUM or SET that the dictionary shows with a ? for a character beyond U+FFFF. */
public final class MemberReader {
    /**
     * A recursive query's column takes its type from the parts that do not recur, so each number stored in it becomes a
     * member. In 8.0 and 8.4 that type would be a string, but for the NULL before it.
     */
    private static final String MEMBERS = """
            WITH RECURSIVE m (label, n) AS (
              SELECT NULL, NULL
              UNION ALL SELECT t.%1$s, 0 FROM (SELECT 1) AS one LEFT JOIN %2$s AS t ON FALSE
              UNION ALL SELECT %3$s, n + 1 FROM m WHERE n < %4$s)
            SELECT /*+ SET_VAR(cte_max_recursion_depth = 65536) */ HEX(%5$s)
              FROM m WHERE n > 0 ORDER BY n""";

    private static final int COLUMN_ACCESS_DENIED = 1143;
    private static final Set<Integer> UNREADABLE =
            Set.of(ErrorNumber.TABLE_ACCESS_DENIED, COLUMN_ACCESS_DENIED, ErrorNumber.NO_SUCH_TABLE);

    private MemberReader() {}

    /** The column with its exact members, if the server tells them to this account. */
    public static ColumnDefinition complete(Connection connection, TableName table, ColumnDefinition column)
            throws SQLException {
        List<String> shown = column.members();
        if (column.collation().maxCharacterBytes() < 4 || shown.stream().noneMatch(member -> member.contains("?"))) {
            return column;
        }
        String sql = query(table, column, "CONVERT(label USING utf8mb4)");
        try {
            List<String> exact = Queries.strings(connection, sql).stream()
                    .map(hex -> new String(HexFormat.of().parseHex(hex), UTF_8))
                    .toList();
            // A version that makes the column a string gives back the numbers.
            boolean fits = exact.stream().map(MemberReader::asShown).toList().equals(shown);
            return column.withExactMembers(fits ? exact : null);
        } catch (SQLException e) {
            if (UNREADABLE.contains(e.getErrorCode())) {
                return column.withExactMembers(null);
            }
            throw e;
        }
    }

    /** The query for an expression on each member, which it calls {@code label}, in hexadecimal. */
    public static String query(TableName table, ColumnDefinition column, String expression) {
        String value = column.wire().type() == ColumnType.ENUM ? "n + 1" : "1 << n";
        return MEMBERS.formatted(
                Sql.name(column.name()),
                Sql.name(table),
                value,
                column.members().size(),
                expression);
    }

    /** The text as the dictionary shows it. */
    public static String asShown(String member) {
        return member.replaceAll("[^\\x{0}-\\x{FFFF}]", "?");
    }
}
