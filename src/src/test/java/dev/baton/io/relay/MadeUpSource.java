package dev.baton.io.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.SourceIdentity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;

/** Writes a source's log in memory. Transaction n ends with an XID event that holds n. */
final class MadeUpSource {
    static final UUID SERVER = new UUID(1, 2);
    static final SourceIdentity IDENTITY = new SourceIdentity(SERVER.toString(), 7);

    private final boolean withGtids;
    private final boolean withChecksums;
    private final List<byte[]> closedFiles = new ArrayList<>();
    private ByteSink file;
    private Event format;
    private int committed;

    MadeUpSource(boolean withGtids, boolean withChecksums) {
        this.withGtids = withGtids;
        this.withChecksums = withChecksums;
        openFile();
    }

    private void openFile() {
        file = new ByteSink().bytes(EventReader.magic());
        byte[] body = FormatDescription.ownBody(withChecksums);
        byte[] bytes = header(EventType.FORMAT_DESCRIPTION, body, true).build(body, true);
        format = new Event(bytes, FormatDescription.parse(bytes), fileName(), 4);
        file.bytes(bytes);
        event(EventType.PREVIOUS_GTIDS, position().gtids().encode());
    }

    private EventHeader header(int type, byte[] body, boolean checksum) {
        long end = file.size() + Event.HEADER_LENGTH + body.length + (checksum ? Event.CHECKSUM_LENGTH : 0);
        return new EventHeader(1000 + closedFiles.size(), type, IDENTITY.serverId(), end, 0);
    }

    private Event event(int type, byte[] body) {
        byte[] bytes = header(type, body, withChecksums).build(body, withChecksums);
        Event event = new Event(bytes, format.format(), fileName(), file.size());
        file.bytes(bytes);
        return event;
    }

    private String fileName() {
        return "binlog.%06d".formatted(closedFiles.size() + 1);
    }

    Position position() {
        GtidSet gtids = withGtids && committed > 0 ? GtidSet.parse(SERVER + ":1-" + committed) : GtidSet.EMPTY;
        return new Position(gtids, fileName(), file.size());
    }

    List<Event> transaction(int size) {
        committed++;
        ByteSink gtid = new ByteSink().u8(0).bigEndian(1, 8).bigEndian(2, 8).littleEndian(committed, 8);
        return List.of(
                event(withGtids ? EventType.GTID : EventType.ANONYMOUS_GTID, gtid.toArray()),
                event(EventType.QUERY, new ByteSink().zeros(14).text("BEGIN").toArray()),
                event(EventType.WRITE_ROWS, new byte[size]),
                event(EventType.XID, new ByteSink().littleEndian(committed, 8).toArray()));
    }

    /** Returns the file that it closes. */
    byte[] rotate() {
        event(EventType.ROTATE, new RotateEvent("binlog.%06d".formatted(closedFiles.size() + 2), 4).body());
        byte[] closed = file.toArray();
        closedFiles.add(closed);
        openFile();
        return closed;
    }

    RelayWriter begin(RelayLog log, long maxFileSize) {
        RelayWriter writer = RelayWriter.open(log, maxFileSize);
        writer.begin(IDENTITY, new Boundary(position(), !withGtids), format);
        return writer;
    }

    /** Returns the position after it. */
    Position commitTo(RelayWriter writer, int size) {
        send(transaction(size), writer);
        writer.appender().publish();
        return position();
    }

    /** Returns where the new file starts. */
    Position rotateInto(RelayWriter writer) {
        rotate();
        writer.appender().enterFile(new RotateEvent(fileName(), 4), format);
        writer.appender().publish();
        return new Position(position().gtids(), fileName(), 4);
    }

    static void send(List<Event> events, RelayWriter writer) {
        for (Event event : events) {
            writer.appender().write(event.bytes(), event.bytes().length);
            writer.appender().endEvent(event);
        }
    }

    /** The numbers of the transactions that the cursor has just now. */
    static List<Long> drain(EventLog.Cursor cursor) throws IOException {
        List<Long> numbers = new ArrayList<>();
        for (Event event = cursor.poll(); event != null; event = cursor.poll()) {
            if (event.type() == EventType.XID) {
                numbers.add(event.body().unsigned(8));
            }
        }
        return numbers;
    }

    static List<Long> read(EventLog log, Position from) throws IOException {
        try (EventLog.Cursor cursor = log.open(from)) {
            return drain(cursor);
        }
    }

    static void assertOpensAfterEveryEvent(EventLog log) throws IOException {
        try (EventLog.Cursor cursor = log.open(log.start())) {
            Event event = cursor.poll();
            while (event != null) {
                try (EventLog.Cursor reopened = log.openAfter(event)) {
                    event = cursor.poll();
                    assertThat(reopened.poll()).usingRecursiveComparison().isEqualTo(event);
                }
            }
            assertThat(cursor.ended()).isTrue();
        }
    }

    static List<Long> numbers(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }
}
