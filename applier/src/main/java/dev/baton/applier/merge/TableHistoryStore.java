package dev.baton.applier.merge;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.support.Digests;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Reads and writes {@code baton.table_change}. */
final class TableHistoryStore {
    /** So many changes that every shard has behind it are kept for shards that join late. */
    private static final int KEPT = 200;

    private TableHistoryStore() {}

    /** @param digest of the table's definition, which tells whether a change that was running has ended */
    static TableHistory read(StatementCall runner, TableName table, String digest, int version) throws SQLException {
        List<TableChange> changes = new ArrayList<>();
        ResultSet row =
                runner.run("SELECT * FROM baton.table_change WHERE " + StoredNames.of(table) + " ORDER BY number");
        while (row.next()) {
            Dialect dialect = new Dialect(
                    row.getInt("collation_id"), StoredNames.text(row, "charset"), row.getLong("sql_mode"), version);
            Map<String, String> settings = new LinkedHashMap<>();
            for (String setting : StoredNames.names(row, "settings")) {
                settings.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
            }
            TableChange.State state = TableChange.State.valueOf(StoredNames.text(row, "state"));
            boolean ended = state == TableChange.State.RUNNING
                    && !StoredNames.text(row, "digest").equals(digest);
            changes.add(new TableChange(
                    row.getInt("number"),
                    Clause.parse(row.getBytes("clause"), dialect),
                    TableChange.Timing.valueOf(StoredNames.text(row, "timing")),
                    ended ? TableChange.State.DONE : state,
                    StoredNames.text(row, "digest"),
                    new TableChange.Origin(
                            row.getInt("statement"),
                            StoredNames.text(row, "first_shard"),
                            StoredNames.text(row, "statement_text"),
                            StoredNames.names(row, "columns_before"),
                            dialect,
                            settings)));
        }
        return new TableHistory(changes);
    }

    static String digest(TableDefinition table) {
        return Digests.of(table.fingerprint());
    }

    static String saving(TableName table, List<TableChange> changes) {
        StringJoiner sql = new StringJoiner(", ", "REPLACE INTO baton.table_change VALUES ", "");
        for (TableChange change : changes) {
            TableChange.Origin origin = change.origin();
            sql.add(StoredNames.values(
                    StoredNames.sql(table),
                    Integer.toString(change.number()),
                    Sql.bytes(change.clause().sql()),
                    Sql.text(change.timing().name()),
                    Sql.text(change.state().name()),
                    Sql.text(change.digest()),
                    Integer.toString(origin.statement()),
                    Sql.text(origin.shard()),
                    Sql.text(origin.text()),
                    StoredNames.sql(origin.before()),
                    Integer.toString(origin.dialect().collationId()),
                    Sql.text(origin.dialect().charset()),
                    Long.toString(origin.dialect().sqlMode()),
                    StoredNames.sql(origin.settings().entrySet().stream()
                            .map(Object::toString)
                            .toList())));
        }
        return sql.toString();
    }

    static String deleting(TableName table) {
        return "DELETE FROM baton.table_change WHERE " + StoredNames.of(table);
    }

    static String deletingFrom(TableName table, int number) {
        return deleting(table) + " AND number >= " + number;
    }

    static String trimming(TableName table, TableHistory history, List<ShardRecord> feeds) {
        int needed = history.changes().stream()
                .filter(change -> !change.isDone()
                        || !TableHistory.awaitedFor(change, feeds).isEmpty())
                .mapToInt(TableChange::number)
                .min()
                .orElse(history.nextNumber());
        return deleting(table) + " AND statement < " + (needed - KEPT);
    }
}
