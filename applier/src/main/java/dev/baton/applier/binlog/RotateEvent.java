package dev.baton.applier.binlog;

/** Names the file and offset at which the log goes on. */
public record RotateEvent(String file, long offset) {
    private static final int MAX_NAME_LENGTH = 512;

    public static RotateEvent parse(Event event) {
        int nameLength = event.bodyEnd() - Event.HEADER_LENGTH - Long.BYTES;
        if (nameLength < 0 || nameLength > MAX_NAME_LENGTH) {
            throw ByteReader.damaged("it names no possible file").at(event.location());
        }
        ByteReader in = event.body();
        long offset = in.unsigned(Long.BYTES);
        return new RotateEvent(in.text(nameLength), offset);
    }

    /** The whole event, as it can follow the given format description. */
    public byte[] encode(long serverId, int flags, FormatDescription format) {
        return new EventHeader(0, EventType.ROTATE, serverId, 0, flags).build(body(), format.hasChecksums());
    }

    public byte[] body() {
        return new ByteSink().littleEndian(offset, 8).text(file).toArray();
    }
}
