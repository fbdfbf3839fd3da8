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
record DatabaseCollations(WriterConnection writer) {
    private static final String LOCK = "'baton database collations'";

    /** Keeps another channel's copy from taking a temporary collation for the database's own. */
    void lock() throws SQLException {
        ResultSet got = writer.session().query("SELECT GET_LOCK(" + LOCK + ", 60)");
        if (!got.next() || !got.getBoolean(1)) {
            throw new SQLException("Another copy is creating its routines", "HY000", ErrorNumber.LOCK_WAIT_TIMEOUT);
        }
    }

    void unlock() throws SQLException {
        writer.session().execute("DO RELEASE_LOCK(" + LOCK + ")");
    }

    /** The step that gives the database the object's collation, or null if the object keeps none. */
    @Nullable
    SchemaObject neededBy(StatementPlan.Run plan) throws SQLException {
        String id = plan.settings().getOrDefault("collation_database", "DEFAULT");
        String database = plan.changed().isEmpty()
                ? plan.database()
                : plan.changed().get(0).database();
        return id.equals("DEFAULT")
                ? null
                : step(database, "SELECT COLLATION_NAME FROM information_schema.COLLATIONS WHERE ID = " + id);
    }

    /** The step that leads back to the present collation, or null if there is no such database. */
    @Nullable
    SchemaObject present(String database) throws SQLException {
        return step(
                database,
                "SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = "
                        + Sql.text(database));
    }

    private @Nullable SchemaObject step(String database, String query) throws SQLException {
        ResultSet row = writer.session().query(query);
        return row.next()
                ? new SchemaObject(
                        SchemaObject.Type.COLLATION,
                        new TableName(database, row.getString(1)),
                        new byte[0],
                        new byte[0])
                : null;
    }

    /** Whether the database exists, and has another collation than the step gives it. */
    boolean changes(SchemaObject step) throws SQLException {
        SchemaObject present = present(step.name().database());
        return present != null && !present.name().equals(step.name());
    }

    void apply(SchemaObject step) throws SQLException {
        if (changes(step)) {
            writer.session()
                    .execute("ALTER DATABASE " + Sql.name(step.name().database()) + " COLLATE "
                            + Sql.name(step.name().table()));
        }
    }
}
