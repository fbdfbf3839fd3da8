package dev.baton.applier.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.connection.Sql;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.statement.Clause;
import dev.baton.applier.statement.Dialect;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/** Reads and writes {@code baton.table_change}. */
final class Histories {
    /** So many changes that every shard has behind it are kept for shards that join late. */
    private static final int KEPT = 200;

    private Histories() {}

    /** @param digest of the table's definition, which tells whether a change that was running has ended */
    static History read(Runner runner, TableName table, String digest, int version) throws SQLException {
        List<Change> changes = new ArrayList<>();
        ResultSet row = runner.run("SELECT * FROM baton.table_change WHERE " + Rows.of(table) + " ORDER BY number");
        while (row.next()) {
            Dialect dialect = new Dialect(
                    row.getInt("collation_id"), Rows.text(row, "charset"), row.getLong("sql_mode"), version);
            Map<String, String> settings = new LinkedHashMap<>();
            for (String setting : Rows.names(row, "settings")) {
                settings.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
            }
            Change.State state = Change.State.valueOf(Rows.text(row, "state"));
            boolean ended =
                    state == Change.State.RUNNING && !Rows.text(row, "digest").equals(digest);
            changes.add(new Change(
                    row.getInt("number"),
                    Clause.parse(row.getBytes("clause"), dialect),
                    Change.Timing.valueOf(Rows.text(row, "timing")),
                    ended ? Change.State.DONE : state,
                    Rows.text(row, "digest"),
                    new Change.Origin(
                            row.getInt("statement"),
                            Rows.text(row, "first_shard"),
                            Rows.text(row, "statement_text"),
                            Rows.names(row, "columns_before"),
                            dialect,
                            settings)));
        }
        return new History(changes);
    }

    static String digest(TableDefinition table) {
        return UUID.nameUUIDFromBytes(table.fingerprint().getBytes(UTF_8)).toString();
    }

    static String saving(TableName table, List<Change> changes) {
        StringJoiner sql = new StringJoiner(", ", "REPLACE INTO baton.table_change VALUES ", "");
        for (Change change : changes) {
            Change.Origin origin = change.origin();
            sql.add(Rows.values(
                    Rows.sql(table),
                    Integer.toString(change.number()),
                    Sql.bytes(change.clause().sql()),
                    Sql.text(change.timing().name()),
                    Sql.text(change.state().name()),
                    Sql.text(change.digest()),
                    Integer.toString(origin.statement()),
                    Sql.text(origin.shard()),
                    Sql.text(origin.text()),
                    Rows.sql(origin.before()),
                    Integer.toString(origin.dialect().collationId()),
                    Sql.text(origin.dialect().charset()),
                    Long.toString(origin.dialect().sqlMode()),
                    Rows.sql(origin.settings().entrySet().stream()
                            .map(Object::toString)
                            .toList())));
        }
        return sql.toString();
    }

    static String deleting(TableName table) {
        return "DELETE FROM baton.table_change WHERE " + Rows.of(table);
    }

    static String deletingFrom(TableName table, int number) {
        return deleting(table) + " AND number >= " + number;
    }

    static String trimming(TableName table, History history, List<Feed> feeds) {
        int needed = history.changes().stream()
                .filter(change ->
                        !change.isDone() || !History.awaitedFor(change, feeds).isEmpty())
                .mapToInt(Change::number)
                .min()
                .orElse(history.nextNumber());
        return deleting(table) + " AND statement < " + (needed - KEPT);
    }
}
