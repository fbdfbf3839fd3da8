package dev.baton.applier.binlog;

import dev.baton.applier.support.Api;
import java.util.zip.CRC32;

/**
 * One event, whole and undecoded.
 *
 * @param format governs this event; for a format description event it is that event's own
 * @param file the file it was read from, which for a relay log is not the source's file
 * @param offset where it starts in that file; for an event inside a compressed transaction, where that starts
 */
@Api
public record Event(byte[] bytes, FormatDescription format, String file, long offset) {
    public static final int HEADER_LENGTH = 19;
    public static final int CHECKSUM_LENGTH = 4;
    public static final int TYPE_OFFSET = 4;
    public static final int LENGTH_OFFSET = 9;
    public static final int END_POSITION_OFFSET = 13;
    public static final int FLAGS_OFFSET = 17;

    /** MySQL's own limit is 1 GiB of payload. */
    public static final int MAX_LENGTH = (1 << 30) + (1 << 20);

    public static final int FLAG_FILE_OPEN = 0x01;
    public static final int FLAG_THREAD_SPECIFIC = 0x04;
    public static final int FLAG_ARTIFICIAL = 0x20;
    public static final int FLAG_RELAY_LOG = 0x40;
    public static final int FLAG_IGNORABLE = 0x80;

    /** Seconds since the epoch. */
    public long timestamp() {
        return ByteReader.littleEndian(bytes, 0, 4);
    }

    @Api
    public int type() {
        return bytes[TYPE_OFFSET] & 0xFF;
    }

    @Api
    public long serverId() {
        return ByteReader.littleEndian(bytes, 5, 4);
    }

    /** Where the event ends in its writer's file, modulo 4 GiB. */
    public long endPosition() {
        return ByteReader.littleEndian(bytes, END_POSITION_OFFSET, 4);
    }

    /** By its header. It is more than {@link #bytes} has if only the start of a large event was read. */
    public long statedLength() {
        return ByteReader.littleEndian(bytes, LENGTH_OFFSET, 4);
    }

    public boolean hasFlag(int flag) {
        return (bytes[FLAGS_OFFSET] & flag) != 0;
    }

    public int bodyEnd() {
        return bytes.length - (format.hasChecksums() ? CHECKSUM_LENGTH : 0);
    }

    public ByteReader body() {
        return new ByteReader(bytes, HEADER_LENGTH, bodyEnd());
    }

    /** Stops replication if the event has a checksum and it is wrong. */
    public void verifyChecksum() {
        if (!format.hasChecksums()) {
            return;
        }
        int end = bodyEnd();
        if (end < HEADER_LENGTH || checksum(bytes, end) != ByteReader.littleEndian(bytes, end, CHECKSUM_LENGTH)) {
            throw ByteReader.damaged("its checksum is wrong").at(location());
        }
    }

    /** The checksum of an event whose body ends at {@code end}. */
    public static long checksum(byte[] event, int end) {
        CRC32 crc = new CRC32();
        if (event[TYPE_OFFSET] == EventType.FORMAT_DESCRIPTION) {
            // The server clears this flag in place when it closes the file.
            crc.update(event, 0, FLAGS_OFFSET);
            crc.update(event[FLAGS_OFFSET] & ~FLAG_FILE_OPEN);
            crc.update(event, FLAGS_OFFSET + 1, end - FLAGS_OFFSET - 1);
        } else {
            crc.update(event, 0, end);
        }
        return crc.getValue();
    }

    /** An event that takes this one's place in the log. */
    public Event replacedBy(int newType, ByteSink body) {
        EventHeader header = new EventHeader(timestamp(), newType, serverId(), endPosition(), 0);
        return new Event(header.build(body.toArray(), format.hasChecksums()), format, file, offset);
    }

    public String location() {
        return "offset " + offset + " of " + file;
    }
}
