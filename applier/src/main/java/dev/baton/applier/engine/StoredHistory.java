package dev.baton.applier.engine;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.SourceSchemaStore;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each {@link ApplyLoop} the schema history of its checkpoint. It reads all of that only if it has to. */
public final class StoredHistory {
    private volatile SourceCatalog catalog = SourceCatalog.NONE;
    private @Nullable SchemaHistory history;

    public void useCatalog(SourceCatalog source) {
        catalog = source;
    }

    /** It writes nothing. */
    public SchemaHistory at(Position checkpoint, ApplierOptions options, Target target, TableFilter filter)
            throws SQLException {
        SourceSchemaStore store = new SourceSchemaStore(options.channel());
        if (history == null || !history.isStoredAs(store.header(target))) {
            history = new SchemaHistory(options, filter, catalog, store.rows(target), checkpoint);
        }
        history.startAt(checkpoint);
        return history;
    }

    /** Commits what the catalog has added at the checkpoint, since no transaction may follow for it to go with. */
    SchemaHistory resume(Checkpoint checkpoint, ChannelTarget target, TableFilter filter) throws SQLException {
        SchemaHistory current = at(checkpoint.position(), target.options(), target.target(), filter);
        List<Write> writes = new SourceSchemaStore(target.options().channel()).store(current.takeChanges());
        if (!writes.isEmpty()) {
            WriterConnection connection = target.writerConnections().main();
            connection.begin(null);
            target.store().requireAsWritten(connection, checkpoint.epoch());
            for (Write write : writes) {
                connection.write(write);
            }
            connection.commit();
        }
        return current;
    }
}
