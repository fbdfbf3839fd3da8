package dev.baton.applier.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The text of SHOW CREATE TABLE, which is cheap to get and tells whether someone has altered a table. */
public final class Fingerprints {
    /** So many statements fit any max_allowed_packet. */
    private static final int TABLES_PER_TRIP = 200;

    private static final Pattern COUNTER = Pattern.compile("(\n\\) ENGINE=\\w+) AUTO_INCREMENT=\\d+");

    /** Runs several queries and returns their results. */
    @FunctionalInterface
    public interface Runner {
        List<? extends ResultSet> run(String sql) throws SQLException;
    }

    private Fingerprints() {}

    /** One for each table. The session's time zone must be UTC, since TIMESTAMP defaults are shown in it. */
    public static List<String> of(List<TableName> tables, Runner runner) throws SQLException {
        List<String> fingerprints = new ArrayList<>();
        for (int start = 0; start < tables.size(); start += TABLES_PER_TRIP) {
            List<TableName> some = tables.subList(start, Math.min(start + TABLES_PER_TRIP, tables.size()));
            StringJoiner sql = new StringJoiner(";");
            some.forEach(table -> sql.add("SHOW CREATE TABLE " + Sql.name(table)));
            for (ResultSet row : runner.run(sql.toString())) {
                row.next();
                fingerprints.add(withoutCounter(new String(row.getBytes(2), UTF_8)));
            }
        }
        return fingerprints;
    }

    /** The next AUTO_INCREMENT value moves with rows, so it is no part of a definition. */
    public static String withoutCounter(String definition) {
        return COUNTER.matcher(definition).replaceFirst("$1");
    }
}
