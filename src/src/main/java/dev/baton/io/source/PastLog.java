package dev.baton.io.source;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventSource;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.mysql.ServerAddress;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Looks through what a source has logged so far, and keeps nothing. */
public final class PastLog {
    private static final long MOST_BYTES = 1L << 30;

    /** Takes events until it returns false. */
    @FunctionalInterface
    public interface Reader {
        boolean see(Event event) throws IOException;
    }

    private PastLog() {}

    /**
     * Reads a gigabyte at most, and passes over very large events.
     *
     * @param file empty for the oldest
     */
    public static void read(ServerAddress address, String file, Reader reader) throws IOException {
        long replicaId = anyReplicaId();
        try (SourceConnector connector = new SourceConnector(address)) {
            Source source = connector.connect(replicaId);
            Position end = source.end();
            EventStream stream = EventStream.from(source, replicaId, file, EventReader.MAGIC_LENGTH);
            long[] total = {0};
            boolean more = true;
            while (more && total[0] < MOST_BYTES) {
                Event event = stream.next();
                long start = total[0];
                stream.copy(event, (bytes, length) -> total[0] += length);
                boolean whole = total[0] - start == event.bytes().length;
                more = (!whole || reader.see(event))
                        && event.type() != EventType.HEARTBEAT
                        && !(event.file().equals(end.file()) && event.endPosition() >= end.offset());
            }
        }
    }

    /** Takes what a log has for now, and returns whether that is all it wants. */
    @FunctionalInterface
    public interface Search {
        boolean read(TransactionReader log) throws IOException;
    }

    /** Reads from a position until the search or the log ends. A very large event comes with only its start. */
    public static void readFrom(ServerAddress address, Position from, boolean byGtids, Search search)
            throws IOException {
        long replicaId = anyReplicaId();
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

    private static long anyReplicaId() {
        return ThreadLocalRandom.current().nextLong(1L << 31, 1L << 32);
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
            Event event = stream.next();
            stream.copy(event, (bytes, length) -> {});
            ended = !end.reaches(event.file(), event.endPosition() + 1)
                    && end.filesUntil(event.file()).isPresent();
            return event;
        }
    }
}
