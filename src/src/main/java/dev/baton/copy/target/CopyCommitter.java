package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Commits for a copy on one connection: behind the origin marker, and only while this process owns the channel. */
final class CopyCommitter {
    @FunctionalInterface
    interface Work {
        void run() throws SQLException;
    }

    private static final int DUPLICATE_KEY_NAME = 1061;

    final WriterConnection writer;
    final CopyStore store;
    private final CheckpointStore checkpoints;
    private final Checkpoint owned;
    private final String markerName;

    /** @param number a different one for each connection that writes at the same time */
    CopyCommitter(String channel, Checkpoint owned, WriterConnection writer, int number) {
        this.writer = writer;
        this.owned = owned;
        store = new CopyStore(channel, writer);
        checkpoints = new CheckpointStore(channel);
        // A reader keeps one announced thread for each name.
        markerName = UUID.nameUUIDFromBytes(channel.getBytes(UTF_8)) + "/" + number;
    }

    /** On the channel's main connection. */
    CopyCommitter(ChannelTarget target, Checkpoint owned) throws SQLException {
        this(target.options().channel(), owned, target.writerConnections().main(), 0);
    }

    void commit(Work work) throws SQLException {
        commit(0, work);
    }

    /** Does what cannot be rolled back, and then commits the record of it. */
    void commitAfter(Work nonAtomic, Work record) throws SQLException {
        commit(writer.threadId(), () -> {});
        nonAtomic.run();
        writer.flush();
        commit(record);
    }

    private void commit(long thread, Work work) throws SQLException {
        // The marker is logged only if its row changes.
        long changing = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
        writer.begin(null);
        writer.write(new Write.Own(new OriginMarker(markerName, owned.source().uuid(), thread).sql(0, changing)));
        work.run();
        checkpoints.reread(writer, owned.epoch());
        writer.commit();
    }

    /** Adds the indexes that a table was created without. The server builds them faster from sorted keys. */
    void addIndexes(TableCopy table, TableName target) throws SQLException {
        commitAfter(() -> alter(target, table.indexes()), () -> store.finishIndexes(table.name()));
    }

    private void alter(TableName target, String clauses) throws SQLException {
        TargetSession session = writer.session();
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
