package dev.baton.applier.binlog;

/** Names the file and offset at which the log goes on. */
public record RotateEvent(String file, long offset) {
    public static RotateEvent parse(Event event) {
        ByteReader in = event.body();
        long offset = in.unsigned(8);
        return new RotateEvent(in.text(in.remaining()), offset);
    }

    public byte[] body() {
        return new ByteSink().littleEndian(offset, 8).text(file).toArray();
    }
}
