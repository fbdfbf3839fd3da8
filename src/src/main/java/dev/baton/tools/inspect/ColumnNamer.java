package dev.baton.tools.inspect;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.history.SchemaHistory;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import java.sql.SQLException;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Gives table maps the names that the DDL before them tells, or a relay folder's reading of the source's catalog. */
final class ColumnNamer {
    private final SchemaHistory history;

    /** @param log has read the events so far, and counts only their GTIDs */
    ColumnNamer(SourceCatalog catalog, Position start, TransactionReader log) {
        ApplierOptions options =
                ApplierOptions.builder("inspect").replicateAccounts(true).build();
        history = new SchemaHistory(options, TablePlanning.filterOf(options, false), catalog, Map.of(), start);
        history.logNothing();
        history.readWith(new SchemaHistory.Reader(
                () -> new Position(start.gtids().union(log.position().gtids()), log.file(), log.offset()),
                question -> {
                    throw question.get();
                },
                table -> null));
        history.startAt(start);
    }

    /** Takes each event of a transaction, and returns it with what is known of its columns. */
    Event accept(Event event, int originalVersion) {
        try {
            if (event.type() == EventType.TABLE_MAP) {
                return history.complete(event);
            } else if (QueryEvent.isStatement(event)) {
                history.apply(history.changeOf(QueryEvent.parse(event), originalVersion));
            }
        } catch (StopException | SQLException e) {
            LoggerFactory.getLogger(ColumnNamer.class).debug("The columns keep their numbers", e);
        }
        return event;
    }

    void endTransaction() {
        history.endTransaction();
    }
}
