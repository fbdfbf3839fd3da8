package dev.baton.copy.target;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A channel's record of its copy, in the {@code baton} schema. Writes join the connection's open transaction. */
final class CopyStore {
    private static final String NAME = "source_database VARCHAR(64) NOT NULL, source_name VARCHAR(64) NOT NULL";
    private static final Map<String, String> TABLES = new LinkedHashMap<>();

    static {
        TABLES.put(
                "copy_object",
                "type VARCHAR(16) NOT NULL, " + NAME + ", number INT NOT NULL,"
                        + " settings BLOB NOT NULL, definition LONGBLOB NOT NULL, PRIMARY KEY (channel, number)");
        TABLES.put(
                "copy_table",
                NAME + ", state VARCHAR(16) NOT NULL,"
                        + " later_indexes MEDIUMTEXT NOT NULL, PRIMARY KEY (channel, source_database, source_name)");
        TABLES.put(
                "copy_chunk",
                NAME + ", number INT NOT NULL, key_range MEDIUMTEXT NOT NULL,"
                        + " definition VARCHAR(36) NOT NULL, row_count BIGINT NOT NULL, snapshot MEDIUMTEXT NOT NULL,"
                        + " read_until MEDIUMTEXT NOT NULL,"
                        + " PRIMARY KEY (channel, source_database, source_name, number)");
        TABLES.put("copy", "filters MEDIUMTEXT NOT NULL, first_done BOOL NOT NULL, PRIMARY KEY (channel)");
    }

    private final String channel;
    private final String own;
    private final CheckpointStore checkpoints;
    private final WriterConnection writer;

    CopyStore(String channel, WriterConnection writer) {
        this.writer = writer;
        checkpoints = new CheckpointStore(channel);
        this.channel = Sql.text(channel);
        own = " WHERE channel = " + this.channel;
    }

    private Set<String> present() throws SQLException {
        Set<String> tables = new LinkedHashSet<>();
        ResultSet row = query("SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'baton'");
        while (row.next()) {
            tables.add(row.getString(1));
        }
        tables.retainAll(TABLES.keySet());
        return tables;
    }

    /** Those that only a copy needs wait for one. */
    void createTables() throws SQLException {
        create(TABLES.keySet());
    }

    private void create(Set<String> tables) throws SQLException {
        Set<String> present = present();
        for (String table : tables) {
            if (!present.contains(table)) {
                writer.session()
                        .execute("CREATE TABLE IF NOT EXISTS baton." + table + " (channel VARCHAR(64) NOT NULL, "
                                + TABLES.get(table) + ") ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin");
            }
        }
    }

    /**
     * For a channel that has no checkpoint yet. It forgets any former one of its name.
     *
     * @param rules none if it starts with a copy, and null if its rules are not kept
     */
    void startChannel(@Nullable RuleHistory rules) throws SQLException {
        if (rules != null) {
            create(Set.of("copy"));
        }
        Set<String> present = present();
        boolean copies = RuleHistory.NONE.equals(rules);
        writer.begin(null);
        if (!checkpoints.existsLocked(writer)) {
            for (String table : present) {
                queue("DELETE FROM baton." + table + own);
            }
            if (rules != null) {
                addRules(rules, !copies);
            }
            if (!copies) {
                // It goes on from the rows that a reset has left, so its shards are to be waited for again.
                queue("DELETE FROM baton.feed" + own + " AND state = 'GONE'");
            }
        }
        writer.commit();
    }

    /** Whether a copy has begun and not finished. */
    boolean hasWork() throws SQLException {
        return present().equals(TABLES.keySet())
                && query("SELECT 1 FROM baton.copy_object" + own + " UNION SELECT 1 FROM baton.copy_table" + own)
                        .next();
    }

    /** Null if the channel's rules are not kept. */
    @Nullable
    RuleHistory rules() throws SQLException {
        if (!present().contains("copy")) {
            return null;
        }
        ResultSet row = query("SELECT filters FROM baton.copy" + own);
        return row.next() ? RuleHistory.parse(row.getString(1)) : null;
    }

    void addRules(RuleHistory rules, boolean firstDone) throws SQLException {
        insert("copy", Sql.text(rules.encode()), firstDone);
    }

    void setRules(RuleHistory rules) throws SQLException {
        queue("UPDATE baton.copy SET filters = " + Sql.text(rules.encode()) + own);
    }

    /** Those that have yet to be created, as they were at the checkpoint. */
    List<SchemaObject> objects() throws SQLException {
        List<SchemaObject> objects = new ArrayList<>();
        ResultSet row = query("SELECT * FROM baton.copy_object" + own + " ORDER BY number");
        while (row.next()) {
            objects.add(new SchemaObject(
                    SchemaObject.Type.valueOf(row.getString("type")),
                    name(row),
                    row.getBytes("settings"),
                    row.getBytes("definition")));
        }
        return objects;
    }

    void setObjects(List<SchemaObject> objects) throws SQLException {
        queue("DELETE FROM baton.copy_object" + own);
        for (int number = 0; number < objects.size(); number++) {
            SchemaObject object = objects.get(number);
            insert(
                    "copy_object",
                    "'" + object.type() + "'",
                    values(object.name()),
                    number,
                    Sql.bytes(object.status()),
                    Sql.bytes(object.sql()));
        }
    }

    List<TableCopy> tables() throws SQLException {
        Map<TableName, List<TableCopy.Chunk>> chunks = new HashMap<>();
        ResultSet row = query("SELECT source_database, source_name, number, key_range, definition,"
                + " row_count, read_until FROM baton.copy_chunk" + own
                + " ORDER BY source_database, source_name, number");
        while (row.next()) {
            chunks.computeIfAbsent(name(row), unused -> new ArrayList<>())
                    .add(new TableCopy.Chunk(
                            row.getInt("number"),
                            KeyRange.decode(row.getString("key_range")),
                            row.getString("definition"),
                            row.getLong("row_count"),
                            SourcePosition.parse(row.getString("read_until"))));
        }
        List<TableCopy> tables = new ArrayList<>();
        row = query("SELECT * FROM baton.copy_table" + own);
        while (row.next()) {
            tables.add(new TableCopy(
                    name(row),
                    TableCopy.State.valueOf(row.getString("state")),
                    row.getString("later_indexes"),
                    chunks.getOrDefault(name(row), List.of())));
        }
        return tables;
    }

    /** Replaces all that is known of the table. It then has no chunks. */
    void put(TableCopy table) throws SQLException {
        forget(table.name());
        insert("copy_table", values(table.name()), "'" + table.state() + "'", Sql.text(table.indexes()));
    }

    void addChunk(TableName table, TableCopy.Chunk chunk, SourcePosition snapshot) throws SQLException {
        insert(
                "copy_chunk",
                values(table),
                chunk.number(),
                Sql.text(chunk.range().encode()),
                Sql.text(chunk.definition()),
                chunk.rows(),
                Sql.text(snapshot.position().file() + "\n" + snapshot.position().offset() + "\n"),
                Sql.text(chunk.readUntil().encode()));
    }

    boolean isFirstDone() throws SQLException {
        return query("SELECT 1 FROM baton.copy" + own + " AND first_done").next();
    }

    void finish() throws SQLException {
        queue("UPDATE baton.copy SET first_done = TRUE" + own);
        queue("DELETE FROM baton.copy_table" + own);
        queue("DELETE FROM baton.copy_chunk" + own);
    }

    void finishIndexes(TableName table) throws SQLException {
        queue("UPDATE baton.copy_table SET later_indexes = ''" + rowsOf(table));
    }

    void forget(TableName table) throws SQLException {
        queue("DELETE FROM baton.copy_table" + rowsOf(table));
        queue("DELETE FROM baton.copy_chunk" + rowsOf(table));
    }

    private void insert(String table, Object... values) throws SQLException {
        StringJoiner sql = new StringJoiner(", ", "INSERT INTO baton." + table + " VALUES (", ")").add(channel);
        Stream.of(values).map(Object::toString).forEach(sql::add);
        queue(sql.toString());
    }

    private ResultSet query(String sql) throws SQLException {
        return writer.session().query(sql);
    }

    private void queue(String sql) throws SQLException {
        writer.session().queue(sql);
    }

    private String rowsOf(TableName table) {
        return own + " AND source_database = " + Sql.text(table.database()) + " AND source_name = "
                + Sql.text(table.table());
    }

    private static String values(TableName name) {
        return Sql.text(name.database()) + ", " + Sql.text(name.table());
    }

    private static TableName name(ResultSet row) throws SQLException {
        return new TableName(row.getString("source_database"), row.getString("source_name"));
    }
}
