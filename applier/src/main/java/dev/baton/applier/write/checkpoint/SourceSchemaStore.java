package dev.baton.applier.write.checkpoint;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.schema.source.SchemaRows;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the source's definitions, as they are at a channel's checkpoint, in {@code baton.source_schema}. */
public final class SourceSchemaStore {
    private static final int LONGEST_STATEMENT = 256 << 10;

    private final String channel;

    public SourceSchemaStore(String channel) {
        this.channel = Sql.text(channel);
    }

    /** Null if nothing is stored. */
    public @Nullable String header(Target target) throws SQLException {
        return read(target, " AND source_database = ''").get(SchemaRows.HEADER);
    }

    public Map<TableName, String> rows(Target target) throws SQLException {
        return read(target, "");
    }

    private Map<TableName, String> read(Target target, String condition) throws SQLException {
        Map<TableName, String> rows = new HashMap<>();
        target.forEachOwnRow(
                "SELECT source_database, source_name, definition FROM baton.source_schema WHERE channel = " + channel
                        + condition,
                row -> rows.put(new TableName(row.getString(1), row.getString(2)), row.getString(3)));
        return rows;
    }

    /** @param rows with null for those to delete */
    public List<Write> store(Map<TableName, @Nullable String> rows) {
        List<Write> writes = new ArrayList<>();
        StringBuilder values = new StringBuilder();
        rows.forEach((key, text) -> {
            String database = Sql.text(key.database());
            if (text == null) {
                writes.add(new Write.Own("DELETE FROM baton.source_schema WHERE channel = " + channel
                        + " AND source_database = " + database + " AND source_name = " + Sql.text(key.table())));
            } else {
                values.append(",(" + String.join(",", channel, database, Sql.text(key.table()), Sql.text(text)) + ")");
            }
            if (values.length() > LONGEST_STATEMENT) {
                replace(values, writes);
            }
        });
        replace(values, writes);
        return writes;
    }

    private static void replace(StringBuilder values, List<Write> writes) {
        if (!values.isEmpty()) {
            writes.add(new Write.Own("REPLACE INTO baton.source_schema VALUES " + values.substring(1)));
            values.setLength(0);
        }
    }
}
