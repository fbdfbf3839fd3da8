package dev.baton.copy.target;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A relay log that ends with one of its events, or at once if there is none. */
record BoundedLog(EventLog log, @Nullable Event last) implements EventLog {
    /** Relay files are numbered. */
    private static final Comparator<Event> ORDER = Comparator.<Event>comparingInt(
                    event -> event.file().length())
            .thenComparing(Event::file)
            .thenComparingLong(Event::offset);

    @Override
    public SourceIdentity source() {
        return log.source();
    }

    @Override
    public Position start() throws IOException {
        return log.start();
    }

    @Override
    public boolean isPurged() throws IOException {
        return log.isPurged();
    }

    @Override
    public Cursor open(Position position) throws IOException {
        return new Bounded(log.open(position), last, last == null);
    }

    @Override
    public Cursor openAfter(Event event) throws IOException {
        return new Bounded(log.openAfter(event), last, last == null || ORDER.compare(event, last) >= 0);
    }

    private static final class Bounded implements Cursor {
        private final Cursor cursor;
        private final @Nullable Event last;
        private boolean ended;

        Bounded(Cursor cursor, @Nullable Event last, boolean ended) {
            this.cursor = cursor;
            this.last = last;
            this.ended = ended;
        }

        @Override
        public @Nullable Event poll() throws IOException {
            Event event = ended ? null : cursor.poll();
            // All up to the last event has been read once before, so nothing has to be waited for.
            int place = event == null || last == null ? 1 : ORDER.compare(event, last);
            ended = place >= 0;
            return place > 0 ? null : event;
        }

        @Override
        public void await(Duration timeout) {}

        @Override
        public boolean ended() {
            return ended;
        }

        @Override
        public void close() throws IOException {
            cursor.close();
        }
    }
}
