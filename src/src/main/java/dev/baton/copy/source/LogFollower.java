package dev.baton.copy.source;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.engine.pace.Activity;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.copy.target.CopyEventFilter;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.DdlLookahead;
import dev.baton.copy.target.DdlReview;
import dev.baton.copy.target.RecopyReason;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;

/** Brings what the target has of an unfinished copy up to a position in the log. */
final class LogFollower implements Closeable {

    private final CopyContext context;
    private final CopyRecord copy;
    private final LiveSource source;
    private final CopyControl control;
    private final DdlLookahead lookahead;
    private final Set<TableName> written;
    private int recopies;

    LogFollower(CopyContext context, CopyRecord copy, LiveSource source, CopyControl control)
            throws SQLException, IOException {
        this.context = context;
        this.copy = copy;
        this.source = source;
        this.control = control;
        written = new TreeSet<>(source.nameOrder());
        lookahead = new DdlLookahead(
                context.log(),
                context.relay()::received,
                copy.checkpoint(),
                context.target().objects());
    }

    /** Returns the DDL that it has passed. */
    List<StatementObjects> followTo(SourcePosition position) throws SQLException, IOException, InterruptedException {
        List<DdlLookahead.Ddl> ddl;
        // Nothing can be purged during this wait, so the IO stage must not wait for room.
        context.relay().demand().goBeyondLimit(true);
        try {
            // The IO stage may have been paused too, so a pause cannot wait until the log is there.
            ddl = lookahead.readTo(position, control::awaitResume);
        } finally {
            context.relay().demand().goBeyondLimit(false);
        }
        if (!ddl.isEmpty()) {
            source.forgetDefinitions();
        }
        new DdlReview(copy).prepareFor(ddl, source);
        EventLog part = lookahead.takeReadPart();
        while (part != null && !apply(part)) {
            new DdlReview(copy).prepareFor(List.of(), source);
        }
        control.throwIfStopped();
        if (part != null && !lookahead.endsAt(copy.checkpoint())) {
            throw new ReopenException("the applier did not end where the copy's look ahead did");
        }
        return ddl.stream().map(DdlLookahead.Ddl::subjects).toList();
    }

    /** Has the applier run the changes to shared tables that no shard is left to wait for. */
    void runDueChanges() throws SQLException {
        apply(lookahead.emptyPart());
    }

    /** Returns false if it has had to give up some finished work on the way, and must go on from there. */
    private boolean apply(EventLog part) throws SQLException {
        CopyEventFilter filter = new CopyEventFilter(copy, source);
        ApplierControl pace = copy.isWidening() ? control.applier : unpaced();
        try {
            if (!context.applier().runThrough(filter, pace, part, context.answer())
                    || pace.activity().kind() == Activity.Kind.ENDED) {
                throw new CancellationException();
            }
            return true;
        } catch (StopException e) {
            RecopyReason reason = filter.recopyReason();
            if (reason == null) {
                throw e;
            }
            recopies++;
            copy.recopy(reason);
            return false;
        } finally {
            written.addAll(filter.written());
        }
    }

    /** Delays and limits hold only for a replica that is in use. */
    private ApplierControl unpaced() {
        ApplierControl unpaced = new ApplierControl(context.applier().clock());
        unpaced.give(new ApplyControls(
                RateLimits.FULL,
                false,
                List.of(),
                List.of(),
                control.applier.applyControls().skips()));
        return unpaced;
    }

    /** The tables that the log has shown changes to since the last call. */
    Set<TableName> takeWritten() {
        Set<TableName> lately = new TreeSet<>(source.nameOrder());
        lately.addAll(written);
        written.clear();
        return lately;
    }

    /** How often changes to rows have made it copy finished work again. */
    int recopies() {
        return recopies;
    }

    @Override
    public void close() throws IOException {
        lookahead.close();
    }
}
