package dev.baton.applier.engine;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.checkpoint.PreparedXaStore;
import dev.baton.applier.write.checkpoint.SkippedStore;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes over a transaction that the operator has named, and leaves a record of it on the target. */
final class TransactionSkipper {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionSkipper.class);

    private final ApplyContext context;
    private final Committer committer;
    private final String channel;

    TransactionSkipper(ApplyContext context, Committer committer) {
        this.context = context;
        this.committer = committer;
        channel = context.options().channel();
    }

    void start(TransactionStart transaction) throws SQLException {
        LOG.warn("Channel {} discards transaction {}, as baton skip has asked", channel, transaction.name());
        SkippedStore.create(context.channelTarget().target());
        committer.add(SkippedStore.record(channel, transaction));
    }

    /** With the end of an XA transaction, its prepared events go too. */
    void accept(Event event) throws SQLException {
        QueryEvent.Control control = QueryEvent.Control.of(event);
        if (control == QueryEvent.Control.XA_COMMIT || control == QueryEvent.Control.XA_ROLLBACK) {
            committer.add(new PreparedXaStore(channel).forget(control.argument(QueryEvent.parse(event))));
        }
    }
}
