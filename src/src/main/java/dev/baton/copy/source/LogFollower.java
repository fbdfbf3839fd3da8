package dev.baton.copy.source;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.copy.target.CopyEventFilter;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.DdlLookahead;
import dev.baton.copy.target.DdlReview;
import dev.baton.copy.target.RecopyReason;
import dev.baton.copy.target.SourcePosition;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;

/** Brings what the target has of an unfinished copy up to a mark in the log. */
final class LogFollower implements Closeable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final CopyHost host;
    private final CopyRecord copy;
    private final LiveSource source;
    private final Cancellation cancellation;
    private final DdlLookahead ddlLookahead;
    private final Set<TableName> written;
    private int spoilages;

    LogFollower(CopyHost host, CopyRecord copy, LiveSource source, Cancellation cancellation)
            throws SQLException, IOException {
        this.host = host;
        this.copy = copy;
        this.source = source;
        this.cancellation = cancellation;
        written = new TreeSet<>(source.nameOrder());
        ddlLookahead = copy.newScout(host.log(), host::received);
    }

    /** Returns the DDL that it has passed. */
    List<StatementObjects> followTo(SourcePosition mark) throws SQLException, IOException, InterruptedException {
        List<DdlLookahead.Ddl> ddl;
        host.needLog(true);
        try {
            ddl = ddlLookahead.readTo(mark, this::holdOrStop);
        } finally {
            host.needLog(false);
        }
        if (!ddl.isEmpty()) {
            source.forgetDefinitions();
        }
        new DdlReview(copy).prepareFor(ddl, source);
        EventLog boundedLog = ddlLookahead.takeStretch();
        while (boundedLog != null && !apply(boundedLog)) {
            new DdlReview(copy).prepareFor(List.of(), source);
        }
        cancellation.check();
        if (boundedLog != null && !ddlLookahead.endsAt(copy.checkpoint())) {
            throw new ReopenException("the applier did not end where the copy's look ahead did");
        }
        return ddl.stream().map(DdlLookahead.Ddl::subjects).toList();
    }

    /** Has the applier run the changes to shared tables that no shard is left to wait for. */
    void runDueChanges() throws SQLException {
        apply(ddlLookahead.emptyStretch());
    }

    /** The IO stage may have been paused too, so the log cannot be waited for first. */
    private boolean holdOrStop() {
        while (host.rests()) {
            cancellation.pause(POLL);
        }
        return cancellation.isRequested();
    }

    /** Returns false if it has had to give up some finished work on the way, and must go on from there. */
    private boolean apply(EventLog boundedLog) throws SQLException {
        CopyEventFilter eventFilter = new CopyEventFilter(copy, source);
        try {
            if (!host.apply(boundedLog, eventFilter, copy.isWidening())) {
                throw new CancellationException();
            }
            return true;
        } catch (StopException e) {
            RecopyReason recopyReason = eventFilter.recopyReason();
            if (recopyReason == null) {
                throw e;
            }
            spoilages++;
            copy.spoil(recopyReason);
            return false;
        } finally {
            written.addAll(eventFilter.written());
        }
    }

    /** The tables that the log has shown changes to since the last call. */
    Set<TableName> takeWritten() {
        Set<TableName> lately = new TreeSet<>(source.nameOrder());
        lately.addAll(written);
        written.clear();
        return lately;
    }

    /** How often changes to rows have spoilt finished work. */
    int spoilages() {
        return spoilages;
    }

    @Override
    public void close() throws IOException {
        ddlLookahead.close();
    }
}
