package dev.baton.io.source;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.io.relay.RelayAppender;
import dev.baton.io.relay.RelayWriter;
import java.io.IOException;
import java.util.function.ObjIntConsumer;
import java.util.zip.CRC32;

/**
 * Writes events to the relay log, and gives those of a source with {@code binlog_checksum=NONE} a checksum, so that damage
 * on baton's own disk shows. Their positions stay the source's.
 */
final class AddedChecksums {
    private static final int ALGORITHM_CRC32 = 1;

    private final RelayWriter writer;
    private final RelayAppender relay;
    private final ObjIntConsumer<byte[]> plain;
    private final CRC32 crc = new CRC32();

    AddedChecksums(RelayWriter writer) {
        this.writer = writer;
        relay = writer.appender();
        plain = relay::write;
    }

    /** The format description as the relay log gets it. It has room for a checksum in any case. */
    static Event announcedIn(Event format) {
        if (format.format().hasChecksums()) {
            return format;
        }
        ByteSink copy = new ByteSink().bytes(format.bytes());
        int end = copy.size() - Event.CHECKSUM_LENGTH;
        copy.setLittleEndian(end - 1, ALGORITHM_CRC32, 1);
        copy.setLittleEndian(end, Event.checksum(copy.array(), end), Event.CHECKSUM_LENGTH);
        byte[] bytes = copy.toArray();
        return new Event(bytes, FormatDescription.parse(bytes), format.file(), format.offset());
    }

    void copy(Event event, EventStream stream) throws IOException {
        // A relay log of format 1 goes on without checksums until the source's next file.
        if (event.format().hasChecksums() || !writer.format().format().hasChecksums()) {
            stream.copy(event, plain);
            return;
        }
        int carry = Event.CHECKSUM_LENGTH;
        for (int i = Event.LENGTH_OFFSET; i < Event.END_POSITION_OFFSET; i++) {
            carry += event.bytes()[i] & 0xFF;
            event.bytes()[i] = (byte) carry;
            carry >>= Byte.SIZE;
        }
        crc.reset();
        stream.copy(event, (bytes, length) -> {
            crc.update(bytes, 0, length);
            relay.write(bytes, length);
        });
        relay.write(
                new ByteSink()
                        .littleEndian(crc.getValue(), Event.CHECKSUM_LENGTH)
                        .toArray(),
                Event.CHECKSUM_LENGTH);
    }
}
