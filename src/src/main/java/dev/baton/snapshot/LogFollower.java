package dev.baton.snapshot;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.copy.CopyRecord;
import dev.baton.applier.copy.CopySieve;
import dev.baton.applier.copy.DdlReview;
import dev.baton.applier.copy.Mark;
import dev.baton.applier.copy.Scout;
import dev.baton.applier.copy.Spoilage;
import dev.baton.applier.error.StopException;
import dev.baton.applier.statement.Subjects;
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
    private final Scout scout;
    private final Set<TableName> written;
    private int spoilages;

    LogFollower(CopyHost host, CopyRecord copy, LiveSource source, Cancellation cancellation)
            throws SQLException, IOException {
        this.host = host;
        this.copy = copy;
        this.source = source;
        this.cancellation = cancellation;
        written = new TreeSet<>(source.nameOrder());
        scout = copy.newScout(host.log(), host::received);
    }

    /** Returns the DDL that it has passed. */
    List<Subjects> followTo(Mark mark) throws SQLException, IOException, InterruptedException {
        List<Scout.Ddl> ddl;
        host.needLog(true);
        try {
            ddl = scout.readTo(mark, this::holdOrStop);
        } finally {
            host.needLog(false);
        }
        if (!ddl.isEmpty()) {
            source.forgetDefinitions();
        }
        new DdlReview(copy).prepareFor(ddl, source);
        EventLog stretch = scout.takeStretch();
        while (stretch != null && !apply(stretch)) {
            new DdlReview(copy).prepareFor(List.of(), source);
        }
        cancellation.check();
        if (stretch != null && !scout.endsAt(copy.checkpoint())) {
            throw new ReopenException("the applier did not end where the copy's look ahead did");
        }
        return ddl.stream().map(Scout.Ddl::subjects).toList();
    }

    /** Has the applier run the changes to shared tables that no shard is left to wait for. */
    void runDueChanges() throws SQLException {
        apply(scout.emptyStretch());
    }

    /** The IO stage may have been paused too, so the log cannot be waited for first. */
    private boolean holdOrStop() {
        while (host.rests()) {
            cancellation.pause(POLL);
        }
        return cancellation.isRequested();
    }

    /** Returns false if it has had to give up some finished work on the way, and must go on from there. */
    private boolean apply(EventLog stretch) throws SQLException {
        CopySieve sieve = new CopySieve(copy, source);
        try {
            if (!host.apply(stretch, sieve, copy.isWidening())) {
                throw new CancellationException();
            }
            return true;
        } catch (StopException e) {
            Spoilage spoilage = sieve.spoilage();
            if (spoilage == null) {
                throw e;
            }
            spoilages++;
            copy.spoil(spoilage);
            return false;
        } finally {
            written.addAll(sieve.written());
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
        scout.close();
    }
}
