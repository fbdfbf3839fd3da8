package dev.baton.applier.binlog;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Api;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into events and verifies their checksums. A stream that has ended may grow and be read further. */
@Api
public final class EventReader implements Closeable {
    public static final int MAGIC_LENGTH = 4;

    private static final byte[] MAGIC = {(byte) 0xFE, 'b', 'i', 'n'};
    private static final byte[] ENCRYPTED_MAGIC = {(byte) 0xFD, 'b', 'i', 'n'};
    private static final int BUFFER_SIZE = 64 << 10;
    private static final int TRUSTED_LENGTH = 4 << 20;

    private final InputStream in;
    private final String file;
    private final byte[] buffer = new byte[BUFFER_SIZE];
    private int start;
    private int end;
    private long offset;
    private long size = Long.MAX_VALUE;
    private @Nullable FormatDescription format;

    /** Reads a stream that stands at an event, which is at {@code offset} of {@code file}. */
    public EventReader(InputStream in, String file, long offset, @Nullable FormatDescription format) {
        this.in = in;
        this.file = file;
        this.offset = offset;
        this.format = format;
    }

    /** Reads a log file from its first byte. */
    @Api
    public static EventReader fromStart(InputStream in, String file) throws IOException {
        byte[] magic = in.readNBytes(MAGIC_LENGTH);
        if (Arrays.equals(magic, MAGIC)) {
            return new EventReader(in, file, MAGIC_LENGTH, null);
        }
        in.close();
        if (Arrays.equals(magic, ENCRYPTED_MAGIC)) {
            throw new StopException(
                    file + " is an encrypted binary log.", "Fetch it from the server, which sends it decrypted.");
        }
        throw new StopException(
                file + " is not a MySQL binary log.",
                "Give a binlog or relay file as MySQL wrote it (not its index, and not mysqlbinlog's text).");
    }

    /** Makes it refuse an event that would end beyond this offset, before reading any of it. */
    EventReader endingAt(long knownSize) {
        size = knownSize;
        return this;
    }

    public static byte[] magic() {
        return MAGIC.clone();
    }

    /** Where the next event starts. */
    public long offset() {
        return offset;
    }

    /**
     * The next event, or null if the stream ends here.
     *
     * @throws EOFException if it ends inside an event
     */
    @Api
    public @Nullable Event next() throws IOException {
        try {
            if (end - start < Event.HEADER_LENGTH && !fillHeader()) {
                return null;
            }
            long length = ByteReader.littleEndian(buffer, start + Event.LENGTH_OFFSET, 4);
            if (length < Event.HEADER_LENGTH || length > Math.min(Event.MAX_LENGTH, size - offset)) {
                throw ByteReader.damaged("it claims a length of " + length + " bytes");
            }
            byte[] bytes = take((int) length);
            if (bytes[Event.TYPE_OFFSET] == EventType.FORMAT_DESCRIPTION) {
                format = FormatDescription.parse(bytes);
            } else if (format == null) {
                throw ByteReader.damaged("no format description comes before it");
            }
            Event event = new Event(bytes, format, file, offset);
            event.verifyChecksum();
            offset += length;
            return event;
        } catch (StopException e) {
            throw e.at("offset " + offset + " of " + file);
        } catch (OutOfMemoryError e) {
            throw new StopException(
                            "An event does not fit in baton's memory.", "Give it more, as with BATON_JAVA_OPTS=-Xmx4g.")
                    .at("offset " + offset + " of " + file);
        }
    }

    private boolean fillHeader() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        while (end < Event.HEADER_LENGTH) {
            int count = in.read(buffer, end, buffer.length - end);
            if (count < 0 && end == 0) {
                return false;
            }
            if (count < 0) {
                throw torn();
            }
            end += count;
        }
        return true;
    }

    private byte[] take(int length) throws IOException {
        int have = Math.min(length, end - start);
        // A damaged length must not allocate much more than the stream holds.
        byte[] bytes = new byte[length <= TRUSTED_LENGTH || length - have <= in.available() ? length : TRUSTED_LENGTH];
        System.arraycopy(buffer, start, bytes, 0, have);
        start += have;
        while (have < length) {
            if (have == bytes.length) {
                bytes = Arrays.copyOf(bytes, (int) Math.min(length, 2L * have));
            }
            int count = in.read(bytes, have, Math.min(bytes.length - have, BUFFER_SIZE));
            if (count < 0) {
                throw torn();
            }
            have += count;
        }
        return bytes;
    }

    private EOFException torn() {
        return new EOFException(file + " ends inside the event at offset " + offset);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
