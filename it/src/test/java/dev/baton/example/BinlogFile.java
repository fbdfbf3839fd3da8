package dev.baton.example;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The least that an {@link EventLog} needs: one finished file of MySQL 5.7 or later. */
record BinlogFile(Path path, SourceIdentity source, Position start) implements EventLog {
    static BinlogFile read(Path path) throws IOException {
        try (EventReader reader = fromStart(path)) {
            for (Event event = reader.next(); event != null; event = reader.next()) {
                if (event.type() == EventType.PREVIOUS_GTIDS) {
                    Position start =
                            new Position(GtidSet.of(event), path.getFileName().toString(), EventReader.MAGIC_LENGTH);
                    return new BinlogFile(path, new SourceIdentity("", event.serverId()), start);
                }
            }
            throw new IOException(path + " does not say which transactions come before it");
        }
    }

    @Override
    public boolean isPurged() {
        return false;
    }

    @Override
    public Cursor open(Position position) throws IOException {
        if (!position.file().equals(start.file())) {
            throw new StopException("The channel is at " + position + ", not in " + path + ".", "Give that file.");
        }
        return new Events(fromStart(path));
    }

    @Override
    public Cursor openAfter(Event event) throws IOException {
        long offset = event.offset() + event.bytes().length;
        InputStream in = Files.newInputStream(path);
        in.skipNBytes(offset);
        return new Events(new EventReader(in, path.toString(), offset, event.format()));
    }

    private static EventReader fromStart(Path path) throws IOException {
        return EventReader.fromStart(Files.newInputStream(path), path.toString());
    }

    private static final class Events implements Cursor {
        private final EventReader reader;
        private boolean ended;

        Events(EventReader reader) {
            this.reader = reader;
        }

        /** The rotate event at the file's end would move the channel on to a file that this log does not have. */
        @Override
        public @Nullable Event poll() throws IOException {
            Event event = reader.next();
            ended = event == null || event.type() == EventType.ROTATE;
            return ended ? null : event;
        }

        /** A finished file keeps no reader waiting. */
        @Override
        public void await(Duration timeout) {}

        @Override
        public boolean ended() {
            return ended;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
