package dev.baton.io.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.error.StopException;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads relay files in order. Not even its buffer reaches past the head, since what lies there may yet be cut. */
final class RelayCursor implements EventLog.Cursor {
    private final RelayReader source;
    private final RelayLog log;
    private long number;
    private Window window;
    private EventReader reader;
    private int seenChanges;
    private boolean sealed;
    private boolean ended;

    /** @param after an event in that file, or null to read it from its start */
    RelayCursor(RelayReader source, RelayLog log, long number, @Nullable Event after) throws IOException {
        this(
                source,
                log,
                number,
                after == null ? EventReader.MAGIC_LENGTH : after.offset() + after.bytes().length,
                after == null ? null : after.format());
        sealed = after != null && seals(after);
        if (after != null && !window.holds(after)) {
            close();
            throw replaced();
        }
    }

    RelayCursor(RelayReader source, RelayLog log, long number, long offset, @Nullable FormatDescription format)
            throws IOException {
        this.source = source;
        this.log = log;
        this.number = number;
        seenChanges = log.changes().count();
        window = open(number, offset);
        reader = new EventReader(window, window.name, window.offset, format);
    }

    private StopException replaced() {
        return RelayFolder.damaged(window.name + " has been cut or replaced.");
    }

    private Window open(long fileNumber, long offset) throws IOException {
        Path file = log.files().file(fileNumber);
        if (Files.notExists(file)) {
            throw RelayFolder.damaged(file + " is missing.");
        }
        return new Window(new FileInputStream(file.toFile()), file.toString(), offset);
    }

    @Override
    public @Nullable Event poll() throws IOException {
        if (!hasMore()) {
            return null;
        }
        Event event = reader.next();
        if (event == null) {
            throw RelayFolder.damaged(window.name + " has lost its end.");
        }
        sealed = seals(event);
        return event;
    }

    private boolean hasMore() throws IOException {
        while (reader.offset() >= window.limit) {
            seenChanges = log.changes().count();
            boolean finished = source.isFinished();
            PublishedEnd head = source.head();
            if (head.file() < number || (head.file() == number && head.offset() < reader.offset())) {
                throw replaced();
            }
            if (head.file() == number) {
                window.limit = Math.max(window.limit, head.offset());
                ended = finished && reader.offset() >= window.limit;
                return reader.offset() < window.limit;
            }
            window.limit = window.size();
            if (reader.offset() >= window.limit) {
                nextFile();
            }
        }
        return true;
    }

    private void nextFile() throws IOException {
        source.requireSameFolder();
        if (!sealed) {
            throw RelayFolder.damaged(window.name + " has lost its end.");
        }
        Window next = open(number + 1, EventReader.MAGIC_LENGTH);
        reader.close();
        number++;
        sealed = false;
        window = next;
        reader = new EventReader(next, next.name, next.offset, null);
    }

    private static boolean seals(Event event) {
        return event.type() == EventType.ROTATE && event.hasFlag(Event.FLAG_RELAY_LOG);
    }

    @Override
    public void await(Duration timeout) throws IOException, InterruptedException {
        int seen = seenChanges;
        log.watchOtherWriter();
        if (!hasMore() && !ended) {
            log.changes().await(seen, timeout);
        }
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    /** A file's bytes up to a limit that grows. */
    private static final class Window extends FilterInputStream {
        private final FileInputStream file;
        private final String name;
        private long offset;
        private long limit;

        Window(FileInputStream file, String name, long offset) throws IOException {
            super(file);
            this.file = file;
            this.name = name;
            this.offset = file.skip(offset);
        }

        /** Asks the open file, which a purge may have unlinked. */
        long size() throws IOException {
            return file.getChannel().size();
        }

        boolean holds(Event event) throws IOException {
            ByteBuffer header = ByteBuffer.allocate(Event.HEADER_LENGTH);
            file.getChannel().read(header, event.offset());
            return header.flip().equals(ByteBuffer.wrap(event.bytes(), 0, Event.HEADER_LENGTH));
        }

        @Override
        public int available() {
            return (int) Math.min(Integer.MAX_VALUE, limit - offset);
        }

        @Override
        public int read(byte[] bytes, int start, int length) throws IOException {
            int count = offset < limit ? in.read(bytes, start, Math.min(length, available())) : -1;
            offset += Math.max(0, count);
            return count;
        }
    }
}
