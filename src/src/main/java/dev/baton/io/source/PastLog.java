package dev.baton.io.source;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventSource;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.mysql.ServerAddress;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Looks through what a source has logged so far, and keeps nothing. */
public final class PastLog {
    private PastLog() {}

    /** Takes what a log has for now, and returns whether that is all it wants. */
    @FunctionalInterface
    public interface Search {
        boolean read(TransactionReader log) throws IOException;
    }

    /** Reads from a position until the search or the log ends. A very large event comes with only its start. */
    public static void readFrom(ServerAddress address, Position from, boolean byGtids, Search search)
            throws IOException {
        long replicaId = ThreadLocalRandom.current().nextLong(1L << 31, 1L << 32);
        try (SourceConnector connector = new SourceConnector(address)) {
            Source source = connector.connect(replicaId);
            Position end = source.end();
            UpTo events = new UpTo(
                    byGtids
                            ? EventStream.without(source, replicaId, from.gtids())
                            : EventStream.from(source, replicaId, from.file(), from.offset()),
                    end);
            TransactionReader log = new TransactionReader(events, from);
            while (!search.read(log) && !events.ended) {
                events.waits = true;
            }
        }
    }

    /** Has no event when it would have to wait, unless it is told to, and none behind the end. */
    private static final class UpTo implements EventSource {
        private final EventStream stream;
        private final Position end;
        private boolean waits;
        private boolean ended;

        UpTo(EventStream stream, Position end) {
            this.stream = stream;
            this.end = end;
        }

        @Override
        public @Nullable Event poll() throws IOException {
            if (ended || (!waits && stream.isDrained())) {
                return null;
            }
            waits = false;
            Event event = stream.nextStart();
            ended = !end.reaches(event.file(), event.endPosition() + 1)
                    && end.filesUntil(event.file()).isPresent();
            return event;
        }
    }
}
