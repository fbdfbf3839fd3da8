package dev.baton.applier.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A compressed transaction. */
public final class Payload {
    private static final int END_OF_FIELDS = 0;
    private static final int ALGORITHM = 2;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;

    private Payload() {}

    /** Reads the events inside it, decompressing only as far as they are read. */
    public static EventReader open(Event payload) throws IOException {
        ByteReader in = payload.body();
        long algorithm = UNCOMPRESSED;
        for (long field = in.packed(); field != END_OF_FIELDS; field = in.packed()) {
            ByteReader value = in.slice(in.packed());
            algorithm = field == ALGORITHM ? value.packed() : algorithm;
        }
        if (algorithm != ZSTD && algorithm != UNCOMPRESSED) {
            throw ByteReader.damaged("it is compressed by the unknown algorithm " + algorithm);
        }
        InputStream data = new ByteArrayInputStream(payload.bytes(), in.position(), in.remaining());
        return new EventReader(
                algorithm == ZSTD ? new ZstdInputStreamNoFinalizer(data) : data,
                "the compressed transaction at " + payload.location(),
                0,
                payload.format().withoutChecksums());
    }
}
