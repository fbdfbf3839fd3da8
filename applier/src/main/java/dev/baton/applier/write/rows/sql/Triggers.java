package dev.baton.applier.write.rows.sql;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;

/** SQL fires the target's triggers, whose effects the source's log already holds. Row images fire none. */
public final class Triggers {
    private Triggers() {}

    /** Without TRIGGER an account sees none of a table's triggers, and they fire all the same. */
    public static void requireVisible(TableName table, Grants grants) {
        if (!grants.has("TRIGGER", table)) {
            throw new StopException(
                    "baton's account cannot see whether " + table + " has triggers, which SQL would fire again.",
                    "Grant it TRIGGER on the table, or REPLICATION_APPLIER so that it can write row images.");
        }
    }

    public static void requireNone(TableDefinition table) {
        if (table.hasTriggers()) {
            throw new StopException(
                    "Table " + Sql.name(table.name())
                            + " has triggers on the target, which plain SQL would fire and a replica must not.",
                    TableSql.USE_ROWS_WRITER + " Or drop the triggers.");
        }
    }
}
