package dev.baton.applier.write.connection;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.schema.TableDefinition;
import java.sql.SQLException;
import java.util.Collection;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps tables from being altered while other connections write to them, by metadata locks. A named lock, which is
 * freed before those, shows the others that they are still held.
 */
public final class DefinitionHold {
    private final WriterConnection holder;
    private final String name =
            "'baton.definitions." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "'";

    public DefinitionHold(WriterConnection holder) {
        this.holder = holder;
    }

    /** Fails if one of the tables is no longer as defined. */
    public void take(Collection<TableDefinition> tables) throws SQLException {
        holder.begin(null);
        TargetSession session = holder.session();
        // So that it cannot be dropped either, as when a backup is loaded.
        session.queue("SELECT 1 FROM baton.checkpoint LIMIT 0");
        for (TableDefinition table : tables) {
            session.queue("SELECT 1 FROM " + Sql.name(table.name()) + " LIMIT 0");
        }
        holder.requireCurrent(tables);
        session.execute("DO GET_LOCK(" + name + ", 0)");
    }

    /** The SQL condition that the tables have been held ever since {@link #take}. */
    public String isHeld() {
        return "IS_USED_LOCK(" + name + ") IS NOT NULL";
    }

    public void release() throws SQLException {
        holder.session().execute("DO RELEASE_LOCK(" + name + "); ROLLBACK");
    }
}
