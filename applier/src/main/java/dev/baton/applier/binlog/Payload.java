package dev.baton.applier.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A compressed transaction. */
public final class Payload {
    private static final int END_OF_FIELDS = 0;
    private static final int ALGORITHM = 2;
    private static final int UNCOMPRESSED_SIZE = 3;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;

    /** The most that zstd can achieve: four bytes for a block of 128 KiB. */
    private static final long MAX_RATIO = 32_768;

    /** Takes the events inside a compressed transaction. */
    public interface Reader<E extends Exception> {
        void accept(Event event) throws E, IOException;
    }

    private Payload() {}

    public static <E extends Exception> void forEachEvent(Event payload, Reader<E> reader) throws E, IOException {
        try (EventReader events = open(payload)) {
            for (Event event = events.next(); event != null; event = events.next()) {
                if (event.type() == EventType.TRANSACTION_PAYLOAD) {
                    throw ByteReader.damaged("it is compressed twice");
                }
                reader.accept(event);
            }
        }
    }

    /** Reads the events inside it, decompressing only as far as they are read and never beyond the stated size. */
    public static EventReader open(Event payload) throws IOException {
        ByteReader in = payload.body();
        long algorithm = UNCOMPRESSED;
        long size = 0;
        for (long field = in.packed(); field != END_OF_FIELDS; field = in.packed()) {
            ByteReader value = in.slice(in.packed());
            algorithm = field == ALGORITHM ? value.packed() : algorithm;
            size = field == UNCOMPRESSED_SIZE ? value.packed() : size;
        }
        if (algorithm == UNCOMPRESSED) {
            size = in.remaining();
        } else if (algorithm != ZSTD) {
            throw ByteReader.damaged("it is compressed by the unknown algorithm " + algorithm);
        }
        if (size < Event.HEADER_LENGTH || size > MAX_RATIO * in.remaining()) {
            throw ByteReader.damaged(
                    "it claims that " + in.remaining() + " bytes decompress to " + Long.toUnsignedString(size));
        }
        InputStream data = new ByteArrayInputStream(payload.bytes(), in.position(), in.remaining());
        return new EventReader(
                        algorithm == ZSTD ? new Decompressed(data, size) : data,
                        "the compressed transaction at " + payload.location(),
                        0,
                        payload.format().withoutChecksums())
                .endingAt(size);
    }

    /** All its bytes are in memory, so whatever fails is damage. An early end would pass for a whole transaction. */
    private static final class Decompressed extends ZstdInputStreamNoFinalizer {
        private long missing;

        Decompressed(InputStream data, long size) throws IOException {
            super(data);
            missing = size;
        }

        @Override
        public synchronized int read(byte[] into, int start, int length) {
            try {
                int count = super.read(into, start, length);
                missing -= Math.max(count, 0);
                if (count < 0 ? missing != 0 : missing < 0) {
                    throw ByteReader.damaged("it does not decompress to the size that it states");
                }
                return count;
            } catch (IOException e) {
                throw ByteReader.damaged("it cannot be decompressed (" + e.getMessage() + ")");
            }
        }
    }
}
