package dev.baton.applier.binlog;

/** The header of an event that baton writes itself. */
public record EventHeader(long timestamp, int type, long serverId, long endPosition, int flags) {
    /** Starts an event at the sink's end and returns where. Append the body, then call {@link #finish}. */
    public int begin(ByteSink out) {
        int start = out.size();
        out.littleEndian(timestamp, 4).u8(type).littleEndian(serverId, 4).zeros(4);
        out.littleEndian(endPosition, 4).littleEndian(flags, 2);
        return start;
    }

    /** Fills in the length of the checksum-less event that starts at {@code start}. */
    public static void finish(ByteSink out, int start) {
        out.setLittleEndian(start + Event.LENGTH_OFFSET, out.size() - start, 4);
    }

    /** A whole event with this header. */
    public byte[] build(byte[] body, boolean withChecksum) {
        ByteSink out = new ByteSink();
        begin(out);
        int end = out.bytes(body).size();
        out.zeros(withChecksum ? Event.CHECKSUM_LENGTH : 0);
        finish(out, 0);
        if (withChecksum) {
            out.setLittleEndian(end, Event.checksum(out.array(), end), Event.CHECKSUM_LENGTH);
        }
        return out.toArray();
    }
}
