package dev.baton.copy.target;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.SQLException;

/** Adds the indexes that a table was created without. The server builds them faster from sorted keys. */
final class LaterIndexes {
    private static final int DUPLICATE_KEY_NAME = 1061;

    private LaterIndexes() {}

    static void add(
            CopyCommitter fence, WriterConnection writerConnection, CopyStore store, TableCopy table, TableName target)
            throws SQLException {
        fence.commitAfter(
                writerConnection,
                unused -> alter(writerConnection, target, table.indexes()),
                unused -> store.finishIndexes(writerConnection, table.name()));
    }

    private static void alter(WriterConnection writerConnection, TableName target, String clauses) throws SQLException {
        TargetSession session = writerConnection.session();
        session.set("character_set_client", "utf8mb4");
        session.set("collation_connection", "utf8mb4_bin");
        session.set("sql_mode", "''");
        try {
            session.execute("ALTER TABLE " + Sql.name(target) + " " + clauses);
        } catch (SQLException e) {
            // They are all added or none, so an earlier try has got through.
            if (e.getErrorCode() != DUPLICATE_KEY_NAME) {
                throw e;
            }
        }
    }
}
