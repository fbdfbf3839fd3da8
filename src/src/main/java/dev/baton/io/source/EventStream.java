package dev.baton.io.source;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventSource;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.error.StopException;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.ObjIntConsumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The events that a source sends to a replica, with verified checksums. A large event is never held whole. */
final class EventStream {
    /** Only heartbeats prove that an idle source has nothing more, so this is how old that proof gets. */
    private static final Duration LONGEST_HEARTBEAT_PERIOD = Duration.ofMillis(500);

    private static final int HEARTBEATS_PER_TIMEOUT = 4;
    private static final int COM_BINLOG_DUMP = 0x12;
    private static final int COM_REGISTER_REPLICA = 0x15;
    private static final int COM_BINLOG_DUMP_GTID = 0x1E;
    private static final int FIRST_VERSION_WITH_TAGS = 80300;
    private static final long HIGHEST_OFFSET = 0xFFFFFFFFL;
    private static final long UUID_PREFIX = 0xBA70_0000_0000_8000L;

    /** More than the fields ahead of a statement's text, which are all that tells where a transaction ends. */
    private static final int PIECE_LENGTH = 128 << 10;

    private final Packets packets;
    private final byte[] header = new byte[Event.HEADER_LENGTH];
    private final byte[] piece = new byte[PIECE_LENGTH];
    private FormatDescription format;
    private String file = "the source's log";
    private long unread;
    private long farOffset;
    private @Nullable Event peeked;

    /**
     * How a stream opens.
     *
     * @param previousGtids those before the file; null if the stream starts in its middle
     */
    record Opening(
            RotateEvent place, Event format, @Nullable GtidSet previousGtids) {}

    private EventStream(Source source, long replicaId, ByteSink request) throws IOException {
        // The checksum setting covers only the first event. Servers know either the old or the new names.
        StringBuilder settings = new StringBuilder("SET @slave_uuid = '%1$s', @replica_uuid = '%1$s'"
                .formatted(new UUID(UUID_PREFIX, Long.MIN_VALUE | replicaId)));
        long period = Math.min(
                LONGEST_HEARTBEAT_PERIOD.toNanos(), source.connection().timeout.toNanos() / HEARTBEATS_PER_TIMEOUT);
        for (String side : new String[] {"master", "source"}) {
            settings.append(", @" + side + "_binlog_checksum = 'CRC32'");
            settings.append(", @" + side + "_heartbeat_period = " + period);
        }
        source.connection().execute(settings.toString());
        format = new FormatDescription(source.version(), 0, false, 0, true);
        packets = source.connection().packets;
        // No host, user, password, port, rank or source id.
        packets.send(new ByteSink()
                .u8(COM_REGISTER_REPLICA)
                .littleEndian(replicaId, 4)
                .zeros(3 + 2 + 8));
        packets.receive();
        packets.send(request);
    }

    /** @param file empty for the oldest */
    static EventStream from(Source source, long replicaId, String file, long offset) throws IOException {
        // A request has 32 bits for the offset, so a later one is reached by reading the file from its start.
        boolean far = offset > HIGHEST_OFFSET;
        ByteSink request = new ByteSink().u8(COM_BINLOG_DUMP).littleEndian(far ? EventReader.MAGIC_LENGTH : offset, 4);
        EventStream stream = new EventStream(
                source, replicaId, request.zeros(2).littleEndian(replicaId, 4).text(file));
        stream.farOffset = far ? offset : 0;
        return stream;
    }

    static EventStream without(Source source, long replicaId, GtidSet present) throws IOException {
        byte[] set = (source.version() >= FIRST_VERSION_WITH_TAGS ? present : present.withoutTags()).encode();
        ByteSink request = new ByteSink().u8(COM_BINLOG_DUMP_GTID).zeros(2).littleEndian(replicaId, 4);
        request.zeros(4).littleEndian(EventReader.MAGIC_LENGTH, 8);
        return new EventStream(
                source, replicaId, request.littleEndian(set.length, 4).bytes(set));
    }

    /** Reads the first events. That the source sends them shows that it has what was asked for. */
    Opening opening() throws IOException {
        RotateEvent place = RotateEvent.parse(expect(EventType.ROTATE));
        Event description = expect(EventType.FORMAT_DESCRIPTION);
        if (farOffset != 0) {
            FileStart skipped = new FileStart(description, farOffset);
            while (skipped.poll() != null) {
                // The relay log has these.
            }
            if (skipped.reached != farOffset) {
                throw Continuity.lost("No event of the source's " + place.file() + " ends at " + farOffset + ".");
            }
            return new Opening(new RotateEvent(place.file(), farOffset), description, null);
        }
        if (place.offset() > EventReader.MAGIC_LENGTH) {
            return new Opening(place, description, null);
        }
        Event event = next();
        peeked = event;
        boolean listsGtids = event.type() == EventType.PREVIOUS_GTIDS;
        return new Opening(place, description, listsGtids ? GtidSet.decode(event.body()) : null);
    }

    /** What follows a file's format description, up to an offset or the file's end. A large event has only its start. */
    final class FileStart implements EventSource {
        private long limit;
        long reached;

        FileStart(Event description, long offset) {
            limit = offset;
            reached = description.endPosition();
        }

        @Override
        public @Nullable Event poll() throws IOException {
            if (reached >= limit) {
                return null;
            }
            Event event = nextStart();
            if (event.type() == EventType.HEARTBEAT || event.hasFlag(Event.FLAG_ARTIFICIAL)) {
                limit = reached;
                return null;
            }
            reached += event.statedLength();
            return event;
        }
    }

    /** The next event, or only the start of a large one, whose rest is passed over. */
    Event nextStart() throws IOException {
        Event event = next();
        copy(event, (bytes, length) -> {});
        return event;
    }

    private Event expect(int type) throws IOException {
        Event event = next();
        if (event.type() != type) {
            throw Packets.malformed();
        }
        return event;
    }

    /** The next event, or only the start of a large one. Call {@link #copy} before asking for another. */
    Event next() throws IOException {
        if (peeked != null) {
            Event event = peeked;
            peeked = null;
            return event;
        }
        long length = readHeader();
        int type = header[Event.TYPE_OFFSET];
        boolean inPieces = length > 2 * PIECE_LENGTH && type != EventType.PREVIOUS_GTIDS;
        byte[] bytes = new byte[inPieces ? PIECE_LENGTH : (int) length];
        System.arraycopy(header, 0, bytes, 0, header.length);
        packets.read(bytes, header.length, bytes.length - header.length);
        unread = length - bytes.length;
        if (type == EventType.FORMAT_DESCRIPTION) {
            format = FormatDescription.parse(bytes);
        }
        long end = ByteReader.littleEndian(header, Event.END_POSITION_OFFSET, 4);
        Event event = new Event(bytes, format, file, Math.max(0, end - length));
        if (!inPieces) {
            packets.finish();
            verify(event);
        }
        if (type == EventType.ROTATE) {
            file = RotateEvent.parse(event).file();
        }
        return event;
    }

    private long readHeader() throws IOException {
        packets.begin();
        packets.read(header, 0, 1);
        int marker = header[0] & 0xFF;
        if (marker == Packets.ERROR_MARKER) {
            byte[] message = packets.rest();
            throw Packets.error(new ByteReader(message, 0, message.length));
        } else if (marker == Packets.END_MARKER) {
            throw new EOFException("the source ended the stream");
        }
        packets.read(header, 0, header.length);
        long length = ByteReader.littleEndian(header, Event.LENGTH_OFFSET, 4);
        if (length > Event.MAX_LENGTH || !packets.mayHaveLeft(length - header.length)) {
            throw Packets.malformed();
        }
        return length;
    }

    private static void verify(Event event) {
        try {
            event.verifyChecksum();
        } catch (StopException e) {
            throw wrongChecksum(event).causedBy(e);
        }
    }

    private static StopException wrongChecksum(Event event) {
        return new StopException(
                        "An event arrived from the source with a wrong checksum.",
                        "Check that file on the source with mysqlbinlog --verify-binlog-checksum."
                                + " If it is sound, the network damaged the event: start again.")
                .at(event.location());
    }

    /** Hands all the bytes of the event that {@link #next} returned to the sink, as arrays and their used lengths. */
    void copy(Event event, ObjIntConsumer<byte[]> sink) throws IOException {
        sink.accept(event.bytes(), event.bytes().length);
        if (unread == 0) {
            return;
        }
        CRC32 crc = new CRC32();
        crc.update(event.bytes());
        while (unread > Event.CHECKSUM_LENGTH) {
            int count = (int) Math.min(piece.length, unread - Event.CHECKSUM_LENGTH);
            copyPiece(count, sink);
            crc.update(piece, 0, count);
        }
        copyPiece(Event.CHECKSUM_LENGTH, sink);
        packets.finish();
        if (format.hasChecksums() && crc.getValue() != ByteReader.littleEndian(piece, 0, Event.CHECKSUM_LENGTH)) {
            throw wrongChecksum(event);
        }
    }

    private void copyPiece(int count, ObjIntConsumer<byte[]> sink) throws IOException {
        packets.read(piece, 0, count);
        sink.accept(piece, count);
        unread -= count;
    }

    /** Whether the next event has yet to be read from the network. */
    boolean isDrained() {
        return peeked == null && packets.isBufferEmpty();
    }
}
