package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.applier.write.rows.RowWriter;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Writes rows as plain SQL, for accounts that may not send BINLOG statements.
 *
 * <p>Changes of a {@linkplain RowRun#distinct distinct} run share statements, whose counts can report error 1032 where
 * a replica would go on. A run of one change is always exact, so the caller settles such an error by replaying.
 */
public final class SqlWriter implements RowWriter {
    private static final int MAX_TABLES = 1024;
    private static final int KEPT_BUFFER_SIZE = 2 << 20;

    private final TargetSession session;
    private final boolean idempotent;
    private final Zones zones;
    private final IdentityHashMap<TargetTable, TableSql> tables = new IdentityHashMap<>();
    private final ByteSink buffer = new ByteSink();

    public SqlWriter(TargetSession session, boolean idempotent) {
        this.session = session;
        this.idempotent = idempotent;
        zones = new Zones(session);
    }

    @Override
    public void write(RowRun run) throws SQLException {
        if (tables.size() > MAX_TABLES) {
            tables.clear();
            zones.clear();
        }
        TableSql table = tables.computeIfAbsent(run.table(), SqlWriter::prepare);
        Statements statements = new Statements(session, idempotent, table, buffer);
        prepareSession(run, statements);
        switch (run.kind()) {
            case INSERT -> new Inserts(statements, table, run).write(run);
            case UPDATE -> new Updates(statements, table, run).write();
            case DELETE -> new Deletes(statements, table, run).write();
        }
        trimBuffer(KEPT_BUFFER_SIZE);
    }

    private static TableSql prepare(TargetTable table) {
        Triggers.requireNone(table.definition());
        return new TableSql(table);
    }

    @Override
    public void finish() {
        // Each run is in the session by the time write returns.
    }

    @Override
    public void trimBuffer(int keptSize) {
        buffer.clear(keptSize);
    }

    private void prepareSession(RowRun run, Statements statements) throws SQLException {
        RowChange first = run.changes().get(0);
        ColumnSet after = first.after().columns();
        boolean sendsInstants = false;
        boolean readsClock = false;
        boolean computes = false;
        List<ColumnDefinition> columns = run.table().definition().columns();
        for (int i = 0; i < columns.size(); i++) {
            ColumnDefinition column = columns.get(i);
            Filling filling = column.filling();
            ColumnType type = column.wire().type();
            sendsInstants |= (type == ColumnType.TIMESTAMP || type == ColumnType.OLD_TIMESTAMP)
                    && (after.contains(i) || first.before().columns().contains(i));
            // A NOT NULL column also takes its default in place of a NULL.
            boolean mayDefault = after.contains(i) ? !column.nullable() : run.kind() == RowKind.INSERT;
            readsClock |= mayDefault && (filling == Filling.CURRENT_TIMESTAMP || filling == Filling.EXPRESSION);
            computes |= column.isGenerated();
        }
        session.useOwnSyntax();
        if ((readsClock || computes) && sendsInstants) {
            zones.requireSameInUtc(run);
        }
        statements.checkForeignKeys((run.flags() & RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS) == 0);
        session.set("unique_checks", (run.flags() & RowsEvent.FLAG_NO_UNIQUE_CHECKS) == 0 ? "1" : "0");
        session.set("auto_increment_increment", "DEFAULT");
        session.set("auto_increment_offset", "DEFAULT");
        session.set("timestamp", readsClock ? Long.toString(run.timestamp()) : "DEFAULT");
        // A replica computes in the run's zone. But only UTC has a different text for every instant.
        session.set("time_zone", (readsClock || computes) && !sendsInstants ? Zones.of(run) : "'+00:00'");
    }
}
