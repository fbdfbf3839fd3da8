package dev.baton.io.relay;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Where the last whole transaction ends: readers go no further. Its file is overwritten in place while others read it,
 * hence the checksum.
 *
 * @param file the number of the relay file
 * @param received the same place in the source's terms
 */
record PublishedEnd(long file, long offset, Boundary received) {
    private static final int FRAME_LENGTH = 8;

    byte[] encode() {
        Position position = received.position();
        byte[] name = position.file().getBytes(StandardCharsets.UTF_8);
        ByteSink out = new ByteSink(256).zeros(FRAME_LENGTH);
        out.packed(file).packed(offset).u8(received.byOffset() ? 1 : 0);
        out.packed(name.length).bytes(name).packed(position.offset());
        out.bytes(position.gtids().encode());
        out.setLittleEndian(0, out.size(), 4);
        out.setLittleEndian(4, checksum(out.array(), out.size()), 4);
        return out.toArray();
    }

    /** Null if the bytes are not one whole head. */
    static @Nullable PublishedEnd decode(byte[] bytes) {
        long length = bytes.length < FRAME_LENGTH ? 0 : ByteReader.littleEndian(bytes, 0, 4);
        if (length <= FRAME_LENGTH
                || length > bytes.length
                || checksum(bytes, (int) length) != ByteReader.littleEndian(bytes, 4, 4)) {
            return null;
        }
        ByteReader in = new ByteReader(bytes, FRAME_LENGTH, (int) length);
        long file = in.packed();
        long offset = in.packed();
        boolean byOffset = in.u8() == 1;
        String sourceFile = in.text(in.packed());
        long sourceOffset = in.packed();
        return new PublishedEnd(
                file, offset, new Boundary(new Position(GtidSet.decode(in), sourceFile, sourceOffset), byOffset));
    }

    private static long checksum(byte[] bytes, int end) {
        CRC32 crc = new CRC32();
        crc.update(bytes, FRAME_LENGTH, end - FRAME_LENGTH);
        return crc.getValue();
    }
}
