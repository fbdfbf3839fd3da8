package dev.baton.applier.plan.statements;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.schema.Fingerprints;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.applier.support.Digests;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Looks up the target's objects for statements. */
public final class ServerObjects implements TargetObjects {
    private static final String OBJECTS = """
            SELECT IF(TABLE_TYPE = 'VIEW', 'VIEW', 'TABLE'), TABLE_NAME FROM information_schema.TABLES
              WHERE TABLE_SCHEMA = ?;
            SELECT ROUTINE_TYPE, ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = ?;
            SELECT 'EVENT', EVENT_NAME FROM information_schema.EVENTS WHERE EVENT_SCHEMA = ?""";

    private static final String TABLE =
            "SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

    private final Target target;
    private final Charsets charsets;

    public ServerObjects(Target target, Charsets charsets) {
        this.target = target;
        this.charsets = charsets;
    }

    @Override
    public @Nullable TableName tableOfTrigger(TableName trigger) {
        String sql = "SELECT EVENT_OBJECT_TABLE FROM information_schema.TRIGGERS"
                + " WHERE TRIGGER_SCHEMA = ? AND TRIGGER_NAME = ?";
        String table = first("Looking up trigger " + trigger, sql, trigger.database(), trigger.table());
        return table == null ? null : new TableName(trigger.database(), table);
    }

    @Override
    public List<TargetObject> objectsOf(String database) {
        List<TargetObject> objects = new ArrayList<>();
        Queries.RowHandler add =
                row -> objects.add(new TargetObject(TargetObject.Type.valueOf(row.getString(1)), row.getString(2)));
        return TargetErrors.lookUp(target.pool(), "Listing database " + database, connection -> {
            Queries.forEachRow(connection, OBJECTS, List.of(database, database, database), add, add, add);
            return objects;
        });
    }

    @Override
    public List<String> columnsOf(TableName table) {
        String sql = "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?"
                + " ORDER BY ORDINAL_POSITION";
        return strings("Looking up " + table, sql, table.database(), table.table());
    }

    @Override
    public @Nullable String definitionOf(TableName table) {
        String sql = "SHOW CREATE TABLE " + Sql.name(table);
        return lacks(table)
                ? null
                : TargetErrors.lookUp(
                        target.pool(),
                        "Looking up " + table,
                        connection -> Queries.list(connection, sql, row -> row.getString(2))
                                .get(0));
    }

    @Override
    public boolean lacks(TableName table) {
        return first("Looking up " + table, TABLE, table.database(), table.table()) == null;
    }

    @Override
    public boolean isEmpty(TableName table) {
        return lacks(table) || first("Reading " + table, "SELECT 1 FROM " + Sql.name(table) + " LIMIT 1") == null;
    }

    @Override
    public @Nullable String collationOf(String database) {
        String sql = "SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?";
        return first("Looking up database " + database, sql, database);
    }

    private @Nullable String first(String action, String sql, String... arguments) {
        return strings(action, sql, arguments).stream().findFirst().orElse(null);
    }

    private List<String> strings(String action, String sql, String... arguments) {
        return TargetErrors.lookUp(target.pool(), action, connection -> Queries.strings(connection, sql, arguments));
    }

    @Override
    public String charsetOf(int collationId) {
        return charsets.collation(collationId).charset();
    }

    @Override
    public int version() {
        return target.facts().version();
    }

    /** A fingerprint of the definitions that the statement changes. */
    public String digest(StatementPlan.Run statement) throws SQLException {
        List<String> shows = new ArrayList<>();
        statement.changed().forEach(table -> shows.add("TABLE " + Sql.name(table)));
        for (ObjectName object : statement.objects()) {
            boolean database = object.type() == ObjectName.Type.DATABASE;
            shows.add(object.type() + " " + (database ? Sql.name(object.name().database()) : Sql.name(object.name())));
        }
        StringBuilder definitions = new StringBuilder();
        try (Connection connection = target.pool().getConnection();
                Statement show = connection.createStatement()) {
            show.setEscapeProcessing(false);
            for (String object : shows) {
                definitions.append(definition(show, object)).append('\n');
            }
        }
        return Digests.of(definitions.toString());
    }

    public boolean exists(TableName table) throws SQLException {
        return !Queries.strings(target.pool(), TABLE, table.database(), table.table())
                .isEmpty();
    }

    /** Those that {@link #exists} finds, at the cost of one query for each database and for each table that is there. */
    public Set<TableName> existing(Collection<TableName> tables) throws SQLException {
        String sql = "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?";
        Map<String, Set<String>> listed = new HashMap<>();
        Set<TableName> existing = new HashSet<>();
        for (TableName table : new HashSet<>(tables)) {
            if (!listed.containsKey(table.database())) {
                Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
                names.addAll(Queries.strings(target.pool(), sql, table.database()));
                listed.put(table.database(), names);
            }
            if (requireNonNull(listed.get(table.database())).contains(table.table()) && exists(table)) {
                existing.add(table);
            }
        }
        return existing;
    }

    private static String definition(Statement show, String object) throws SQLException {
        StringJoiner fields = new StringJoiner("\t");
        try (ResultSet row = show.executeQuery("SHOW CREATE " + object)) {
            for (int i = row.next() ? row.getMetaData().getColumnCount() : 0; i > 0; i--) {
                fields.add(row.getString(i));
            }
        } catch (SQLException e) {
            if (TargetErrors.isTransient(e)) {
                throw e;
            }
            return "absent";
        }
        return Fingerprints.withoutCounter(fields.toString());
    }
}
