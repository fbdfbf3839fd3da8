package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.SqlWork;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Commits for a copy on one connection: behind the origin marker, and only while this process owns the channel. */
final class CopyCommitter {
    /** A column or an index of that name exists. */
    private static final Set<Integer> ADDED_ALREADY = Set.of(1060, 1061);

    private static final Map<String, String> DDL_SETTINGS = Map.of(
            "character_set_client",
            "utf8mb4",
            "collation_connection",
            "utf8mb4_bin",
            "sql_mode",
            "'ALLOW_INVALID_DATES'");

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

    void commit(SqlWork work) throws SQLException {
        commit(0, work);
    }

    /** Does what cannot be rolled back, and then commits the record of it. */
    void commitAfter(SqlWork nonAtomic, SqlWork record) throws SQLException {
        commit(writer.threadId(), () -> {});
        nonAtomic.run();
        writer.flush();
        commit(record);
    }

    private void commit(long thread, SqlWork work) throws SQLException {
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
        SqlWork add = () -> {
            for (String clauses : table.indexes().split(TableCopy.NEXT_ALTER, -1)) {
                alter(target, clauses);
            }
        };
        commitAfter(add, () -> store.finishIndexes(table.name()));
    }

    void alter(TableName target, String clauses) throws SQLException {
        try {
            withoutStrictMode(() -> runDdl("ALTER TABLE " + Sql.name(target) + " " + clauses));
        } catch (SQLException e) {
            // They are all added or none, so an earlier try has got through.
            if (!ADDED_ALREADY.contains(e.getErrorCode())) {
                throw e;
            }
        }
    }

    void runDdl(String sql) throws SQLException {
        writer.runAlone("", DDL_SETTINGS, sql.getBytes(UTF_8));
    }

    /** The source may have tables that {@code innodb_strict_mode} refuses, such as for the size of their rows. */
    void withoutStrictMode(SqlWork work) throws SQLException {
        try {
            writer.session().execute("SET innodb_strict_mode = OFF");
        } catch (SQLException e) {
            if (e.getErrorCode() != ErrorNumber.PRIVILEGE_NEEDED) {
                throw e;
            }
            work.run();
            return;
        }
        work.run();
        writer.session().execute("SET innodb_strict_mode = DEFAULT");
    }
}
