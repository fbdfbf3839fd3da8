package dev.baton.applier.write;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.SourceSessions.TemporaryTable;
import dev.baton.applier.plan.Step;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of the source's temporary tables the target has. They end with the main writer connection. */
public final class TemporaryTables {
    private final Set<TemporaryTable> present = new HashSet<>();
    private final Set<Long> threadsInTransaction = new HashSet<>();
    private @Nullable WriterConnection connection;

    /** Goes on from a checkpoint. What it lists and this connection did not create is lost. */
    public void resume(Set<TemporaryTable> listed, WriterConnection writerConnection) throws SQLException {
        if (!writerConnection.equals(connection)) {
            present.clear();
            connection = writerConnection;
        }
        for (TemporaryTable table : Set.copyOf(present)) {
            // A rollback neither drops a table nor restores a non-transactional one.
            if (!listed.contains(table)
                    || (threadsInTransaction.contains(table.thread()) && !isInnoDb(table, writerConnection))) {
                drop(table, writerConnection);
            }
        }
        afterTransaction();
    }

    private static boolean isInnoDb(TemporaryTable table, WriterConnection writerConnection) throws SQLException {
        TargetSession session = writerConnection.session();
        session.actAs(table.thread());
        ResultSet definition = session.query("SHOW CREATE TABLE " + Sql.name(table.name()));
        return definition.next() && definition.getString(2).contains("\n) ENGINE=InnoDB");
    }

    /** Notes that the open transaction may change the thread's tables. */
    void beforeUse(long thread) {
        threadsInTransaction.add(thread);
    }

    void afterTransaction() {
        threadsInTransaction.clear();
    }

    /** One of the tables of the statement's thread that the target no longer has, or null. */
    @Nullable
    TableName lostBy(Step.Statement statement) {
        return statement.temporary().stream()
                .filter(name ->
                        !present.contains(new TemporaryTable(statement.query().threadId(), name)))
                .findFirst()
                .orElse(null);
    }

    /** @param ran false if the statement was passed over, so that what it creates is missing on the target */
    void update(Step.Statement statement, boolean ran) {
        long thread = statement.query().threadId();
        statement.plan().temporaryDropped().forEach(name -> present.remove(new TemporaryTable(thread, name)));
        if (ran) {
            statement.plan().temporaryCreated().forEach(name -> present.add(new TemporaryTable(thread, name)));
        }
    }

    /** Drops them all, as a restart of the source has. */
    void dropAll(WriterConnection writerConnection) throws SQLException {
        for (TemporaryTable table : Set.copyOf(present)) {
            drop(table, writerConnection);
        }
    }

    private void drop(TemporaryTable table, WriterConnection writerConnection) throws SQLException {
        TargetSession session = writerConnection.session();
        session.actAs(table.thread());
        session.execute("DROP TEMPORARY TABLE IF EXISTS " + Sql.name(table.name()));
        present.remove(table);
    }
}
