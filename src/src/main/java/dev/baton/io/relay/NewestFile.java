package dev.baton.io.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.support.OwnerOnly;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;

/** The newest relay file, with a write buffer, and the mark up to which it holds whole transactions. */
final class NewestFile implements Closeable {
    private static final int BUFFER_SIZE = 256 << 10;

    final long number;
    final LogState state;

    private final RandomAccessFile file;
    private final byte[] buffer = new byte[BUFFER_SIZE];
    private int buffered;
    private long written;
    private long whole;
    private boolean sealed;

    /** Cuts whatever lies beyond the offset. */
    NewestFile(RelayFolder folder, long number, long offset, LogState state) throws IOException {
        this.number = number;
        this.state = state;
        file = new RandomAccessFile(OwnerOnly.file(folder.file(number)).toFile(), "rw");
        whole = offset;
        try {
            cut();
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    static NewestFile create(RelayFolder folder, long number, LogState state) throws IOException {
        byte[] preamble = RelayFile.preamble(state.boundary(), state.format());
        folder.writeDurably(RelayFolder.name(number), preamble);
        folder.writeIndex();
        return new NewestFile(folder, number, preamble.length, state);
    }

    /** With the open transaction. */
    long size() {
        return written + buffered;
    }

    long wholeSize() {
        return whole;
    }

    /** Returns whether the buffer filled up on the way. */
    boolean write(byte[] bytes, int length) throws IOException {
        int done = 0;
        while (length - done > buffer.length - buffered) {
            int part = buffer.length - buffered;
            System.arraycopy(bytes, done, buffer, buffered, part);
            buffered += part;
            done += part;
            flush();
        }
        System.arraycopy(bytes, done, buffer, buffered, length - done);
        buffered += length - done;
        return done > 0;
    }

    void writeRotate(RotateEvent place, long serverId, int flags) throws IOException {
        byte[] rotate = place.encode(serverId, flags, state.format().format());
        write(rotate, rotate.length);
    }

    void markWhole() {
        whole = written + buffered;
    }

    /** Hands the buffer to the system, and returns how far readers may then go. */
    PublishedEnd flushedHead() throws IOException {
        flush();
        return new PublishedEnd(number, whole, state.boundary());
    }

    private void flush() throws IOException {
        // After a failed write the file pointer is unknown.
        file.seek(written);
        file.write(buffer, 0, buffered);
        written += buffered;
        buffered = 0;
    }

    /** Drops the open transaction. */
    void abandon() throws IOException {
        if (sealed) {
            return; // The next file may exist already. If not, the next start cuts the seal.
        }
        state.abandon();
        if (whole >= written) {
            buffered = (int) (whole - written);
            flush();
        }
        cut();
    }

    private void cut() throws IOException {
        file.setLength(whole);
        written = whole;
        buffered = 0;
    }

    /** Ends the file with the name of the next one. */
    void seal() throws IOException {
        sealed = true;
        RotateEvent next = new RotateEvent(RelayFolder.name(number + 1), 4);
        writeRotate(next, state.format().serverId(), Event.FLAG_RELAY_LOG);
        flush();
        sync();
    }

    void sync() throws IOException {
        file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
