package dev.baton.copy.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.schema.Fingerprints;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.copy.target.SchemaObject;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Reads the statements that create the source's objects, and keeps each until DDL names it. */
final class SchemaReader {
    /** The bits of sql_mode, from the lowest on. */
    private static final List<String> MODES = List.of("""
            REAL_AS_FLOAT PIPES_AS_CONCAT ANSI_QUOTES IGNORE_SPACE NOT_USED ONLY_FULL_GROUP_BY NO_UNSIGNED_SUBTRACTION
            NO_DIR_IN_CREATE POSTGRESQL ORACLE MSSQL DB2 MAXDB NO_KEY_OPTIONS NO_TABLE_OPTIONS NO_FIELD_OPTIONS MYSQL323
            MYSQL40 ANSI NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES STRICT_TRANS_TABLES STRICT_ALL_TABLES
            NO_ZERO_IN_DATE NO_ZERO_DATE ALLOW_INVALID_DATES ERROR_FOR_DIVISION_BY_ZERO TRADITIONAL NO_AUTO_CREATE_USER
            HIGH_NOT_PRECEDENCE NO_ENGINE_SUBSTITUTION PAD_CHAR_TO_FULL_LENGTH TIME_TRUNCATE_FRACTIONAL""".split("\\s+", -1));

    /** No such database, column, table, routine, trigger or event, or now one of another kind. */
    private static final Set<Integer> GONE = Set.of(1049, 1054, 1146, 1305, 1347, 1360, 1539);

    private final LiveSource source;
    private final ProgressLog progress;
    private final Consumer<String> onOmission;
    private final Map<SourceObjects.Entry, SchemaObject> known = new HashMap<>();
    private final Map<String, Integer> collations = new HashMap<>();

    SchemaReader(LiveSource source, ProgressLog progress, Consumer<String> onOmission) {
        this.source = source;
        this.progress = progress;
        this.onOmission = onOmission;
    }

    /** One that is dropped meanwhile is missing. The log then shows that. */
    List<SchemaObject> read(List<SourceObjects.Entry> entries) {
        if (!known.keySet().containsAll(entries)) {
            try (Connection connection = source.connect()) {
                readUnknown(connection, entries);
            } catch (SQLException e) {
                throw LiveSource.failure("Reading the schema", e);
            }
        }
        return entries.stream().map(known::get).filter(Objects::nonNull).toList();
    }

    private void readUnknown(Connection connection, List<SourceObjects.Entry> entries) throws SQLException {
        String sql = "SELECT COLLATION_NAME, CHARACTER_SET_NAME, ID, IS_DEFAULT FROM information_schema.COLLATIONS";
        Queries.forEachRow(connection, sql, List.of(), row -> {
            collations.put(row.getString(1), row.getInt(3));
            if (row.getString(4).equals("Yes")) {
                collations.put(row.getString(2), row.getInt(3));
            }
        });
        RawQuery raw = new RawQuery(connection);
        // Each text then comes in the character set that it was written in.
        raw.run("SET character_set_results = binary");
        for (SourceObjects.Entry entry : progress.over("reading the source's CREATE statements", entries)) {
            if (!known.containsKey(entry)) {
                read(raw, entry);
            }
        }
    }

    private void read(RawQuery raw, SourceObjects.Entry entry) throws SQLException {
        String name = entry.type() == SchemaObject.Type.DATABASE
                ? Sql.name(entry.name().database())
                : Sql.name(entry.name());
        Map<String, byte[]> fields = new HashMap<>();
        try {
            ResultSet row = raw.run("SHOW CREATE " + entry.type() + " " + name).get(0);
            for (int i = row.next() ? row.getMetaData().getColumnCount() : 0; i > 0; i--) {
                String label = row.getMetaData().getColumnLabel(i);
                fields.put(label.startsWith("Create ") || label.startsWith("SQL ") ? "sql" : label, row.getBytes(i));
            }
            mend(raw, entry, fields);
        } catch (SQLException e) {
            fields.clear();
            if (GONE.contains(e.getErrorCode())) {
                return;
            }
            if (entry.type() != SchemaObject.Type.VIEW || e.getErrorCode() != ErrorNumber.TABLE_ACCESS_DENIED) {
                throw LiveSource.failure("Reading the definition of " + entry, e);
            }
        }
        byte[] sql = fields.get("sql");
        if (sql != null) {
            known.put(entry, new SchemaObject(entry.type(), entry.name(), status(fields), sql));
        } else {
            onOmission.accept(entry + ": the source's account cannot read it without "
                    + (entry.type() == SchemaObject.Type.VIEW ? "SHOW VIEW" : "SHOW_ROUTINE"));
        }
    }

    private void mend(RawQuery raw, SourceObjects.Entry entry, Map<String, byte[]> fields) throws SQLException {
        byte[] sql = fields.get("sql");
        byte[] charset = fields.get("character_set_client");
        if (sql != null && entry.type() == SchemaObject.Type.TABLE) {
            ExactText text = new ExactText(raw);
            TableDefinition table = source.definition(entry.name());
            if (table != null) {
                sql = ExactText.withNullableCounter(table, text.withBinaryMembers(table, text.withMembers(table, sql)));
            }
            String exact = new String(text.withDefaults(entry.name(), sql), ISO_8859_1);
            // ARCHIVE takes no row below its counter.
            exact = exact.contains("\n) ENGINE=ARCHIVE ") ? Fingerprints.withoutCounter(exact) : exact;
            fields.put("sql", exact.getBytes(ISO_8859_1));
        } else if (sql != null && charset != null && entry.type() != SchemaObject.Type.VIEW) {
            fields.put("sql", new ExactText(raw).inOneCharset(entry, new String(charset, UTF_8), sql));
        }
    }

    /** The settings that the object was created under, as the status variables of a Query event. */
    private byte[] status(Map<String, byte[]> fields) {
        BiFunction<String, String, String> field =
                (name, otherwise) -> fields.get(name) == null ? otherwise : new String(fields.get(name), UTF_8);
        long mode = 0;
        for (String name : field.apply("sql_mode", "NO_ENGINE_SUBSTITUTION,ALLOW_INVALID_DATES")
                .split(",", -1)) {
            mode |= MODES.contains(name) ? 1L << MODES.indexOf(name) : 0;
        }
        int utf8 = requireNonNull(collations.get("utf8mb4"));
        String zone = field.apply("time_zone", "+00:00");
        long noForeignKeyChecks = 1L << 26;
        return new ByteSink()
                .u8(0)
                .littleEndian(noForeignKeyChecks, 4)
                .u8(1)
                .littleEndian(mode, 8)
                .u8(4)
                .littleEndian(collations.getOrDefault(field.apply("character_set_client", ""), utf8), 2)
                .littleEndian(collations.getOrDefault(field.apply("collation_connection", ""), utf8), 2)
                .littleEndian(utf8, 2)
                .u8(5)
                .u8(zone.length())
                .text(zone)
                .u8(8)
                .littleEndian(collations.getOrDefault(field.apply("Database Collation", ""), 0), 2)
                .u8(16)
                .u8(1)
                .u8(18)
                .littleEndian(utf8, 2)
                .toArray();
    }

    /** Whether DDL has concerned one of them since they were read. */
    boolean isOutdated(List<SchemaObject> objects) {
        return !new HashSet<>(known.values()).containsAll(objects);
    }

    void forget(StatementObjects statement) {
        Set<TableName> names = new TreeSet<>(Comparator.comparing(TableName::toString, String.CASE_INSENSITIVE_ORDER));
        names.addAll(statement.names());
        // A rename also changes the foreign keys that refer to the table.
        boolean renames = statement.effect() == StatementObjects.Effect.REDEFINES
                && statement.words().contains("rename");
        known.entrySet()
                .removeIf(object -> names.contains(object.getKey().name())
                        || names.contains(object.getKey().table())
                        || (renames && refersTo(object.getValue(), names)));
    }

    private static boolean refersTo(SchemaObject object, Set<TableName> tables) {
        String sql = new String(object.sql(), UTF_8);
        return object.type() == SchemaObject.Type.TABLE
                && tables.stream().anyMatch(table -> sql.contains(Sql.name(table.table()) + " ("));
    }
}
