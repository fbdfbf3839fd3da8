package dev.baton.applier.engine;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.SourceSessions.TemporaryTable;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The source's temporary tables. On the target they live and die with the main lane's connection. */
public final class TemporaryTables {
    private Set<TemporaryTable> open = Set.of();
    private final Set<TemporaryTable> present = new HashSet<>();
    private final Set<Long> threadsInTransaction = new HashSet<>();
    private @Nullable WriterConnection connection;

    /** Goes on from a checkpoint. What it lists and this connection did not create is lost. */
    void resume(Set<TemporaryTable> listed, WriterConnection writerConnection) throws SQLException {
        if (!writerConnection.equals(connection)) {
            present.clear();
            connection = writerConnection;
        }
        open = listed;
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

    Set<TemporaryTable> open() {
        return open;
    }

    Set<TableName> of(long thread) {
        return open.stream()
                .filter(table -> table.thread() == thread)
                .map(TemporaryTable::name)
                .collect(Collectors.toSet());
    }

    /** One of the thread's tables that the target no longer has, or null. */
    @Nullable
    TableName lostBy(long thread) {
        return of(thread).stream()
                .filter(name -> !present.contains(new TemporaryTable(thread, name)))
                .findFirst()
                .orElse(null);
    }

    /** @param ran false if the statement was passed over, so that what it creates is missing on the target */
    void update(long thread, StatementPlan.Run statement, boolean ran) {
        Set<TemporaryTable> changed = new HashSet<>(open);
        for (TableName name : statement.temporaryDropped()) {
            changed.remove(new TemporaryTable(thread, name));
        }
        present.retainAll(changed);
        for (TableName name : statement.temporaryCreated()) {
            changed.add(new TemporaryTable(thread, name));
            if (ran) {
                present.add(new TemporaryTable(thread, name));
            }
        }
        open = Set.copyOf(changed);
    }

    /** Drops them all, as a restart of the source has. */
    void dropAll(WriterConnection writerConnection) throws SQLException {
        for (TemporaryTable table : Set.copyOf(present)) {
            drop(table, writerConnection);
        }
        open = Set.of();
    }

    private void drop(TemporaryTable table, WriterConnection writerConnection) throws SQLException {
        TargetSession session = writerConnection.session();
        session.actAs(table.thread());
        session.execute("DROP TEMPORARY TABLE IF EXISTS " + Sql.name(table.name()));
        present.remove(table);
    }
}
