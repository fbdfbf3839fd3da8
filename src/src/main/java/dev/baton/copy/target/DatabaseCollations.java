package dev.baton.copy.target;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A routine, trigger or event keeps the collation that its database had when it was created, and no clause sets that. So
 * the target's database gets that collation for the moment.
 */
final class DatabaseCollations {
    private static final String LOCK = "'baton database collations'";

    private DatabaseCollations() {}

    /** Keeps another channel's copy from taking a passing collation for the database's own. */
    static void lock(WriterConnection writerConnection) throws SQLException {
        ResultSet got = writerConnection.session().query("SELECT GET_LOCK(" + LOCK + ", 60)");
        if (!got.next() || !got.getBoolean(1)) {
            throw new SQLException("Another copy is creating its routines", "HY000", ErrorNumber.LOCK_WAIT_TIMEOUT);
        }
    }

    static void unlock(WriterConnection writerConnection) throws SQLException {
        writerConnection.session().execute("DO RELEASE_LOCK(" + LOCK + ")");
    }

    /** The step that gives the database the object's collation, or null if the object keeps none. */
    static @Nullable SchemaObject neededBy(WriterConnection writerConnection, StatementPlan.Run plan)
            throws SQLException {
        String id = plan.settings().getOrDefault("collation_database", "DEFAULT");
        String database = plan.changed().isEmpty()
                ? plan.database()
                : plan.changed().get(0).database();
        return id.equals("DEFAULT")
                ? null
                : step(
                        writerConnection,
                        database,
                        "SELECT COLLATION_NAME FROM information_schema.COLLATIONS WHERE ID = " + id);
    }

    /** The step that leads back to the present collation, or null if there is no such database. */
    static @Nullable SchemaObject present(WriterConnection writerConnection, String database) throws SQLException {
        return step(
                writerConnection,
                database,
                "SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = "
                        + Sql.text(database));
    }

    private static @Nullable SchemaObject step(WriterConnection writerConnection, String database, String query)
            throws SQLException {
        ResultSet row = writerConnection.session().query(query);
        return row.next()
                ? new SchemaObject(
                        SchemaObject.Type.COLLATION,
                        new TableName(database, row.getString(1)),
                        new byte[0],
                        new byte[0])
                : null;
    }

    /** Whether the database exists, and has another collation than the step gives it. */
    static boolean changes(WriterConnection writerConnection, SchemaObject step) throws SQLException {
        SchemaObject present = present(writerConnection, step.name().database());
        return present != null && !present.name().equals(step.name());
    }

    static void apply(WriterConnection writerConnection, SchemaObject step) throws SQLException {
        if (changes(writerConnection, step)) {
            writerConnection
                    .session()
                    .execute("ALTER DATABASE " + Sql.name(step.name().database()) + " COLLATE "
                            + Sql.name(step.name().table()));
        }
    }
}
