package dev.baton.io.source;

import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** The client protocol's framing. A message is cut into packets of 16 MiB, and can be read piece by piece. */
final class Packets {
    static final int END_MARKER = 0xFE;
    static final int ERROR_MARKER = 0xFF;

    private static final int FULL_PACKET = 0xFFFFFF;
    private static final int BUFFER_SIZE = 256 << 10;

    /** Enough for queries and for a quiet source, of which a process may have hundreds. */
    private static final int FIRST_BUFFER_SIZE = 8 << 10;

    private final InputStream wire;
    private final InputStream in;
    private final OutputStream out;
    private byte[] buffer = new byte[FIRST_BUFFER_SIZE];
    private int start;
    private int end;
    private int leftInPacket;
    private boolean continued;
    private Runnable beforeWaiting = () -> {};

    /** @param session the plain socket itself, or the TLS socket on top of it */
    Packets(Socket plain, Socket session) throws IOException {
        wire = plain.getInputStream();
        in = session.getInputStream();
        out = session.getOutputStream();
    }

    static void throwIfError(byte[] message) throws ServerException {
        if (message.length > 0 && (message[0] & 0xFF) == ERROR_MARKER) {
            throw error(new ByteReader(message, 1, message.length));
        }
    }

    /** Reads what follows the error marker. */
    static ServerException error(ByteReader message) {
        int number = message.u16();
        String text = message.text(message.remaining());
        boolean hasState = text.startsWith("#") && text.length() >= 6;
        return new ServerException(hasState ? text.substring(6) : text, number, "");
    }

    /** The action runs whenever all that has arrived is read. */
    void beforeWaiting(Runnable action) {
        beforeWaiting = action;
    }

    void send(ByteSink command) throws IOException {
        ByteSink packets = new ByteSink();
        int length = FULL_PACKET;
        for (int done = 0, sequence = 0; length == FULL_PACKET; done += length, sequence++) {
            length = Math.min(FULL_PACKET, command.size() - done);
            packets.littleEndian(length, 3).u8(sequence).bytes(command.array(), done, done + length);
        }
        out.write(packets.array(), 0, packets.size());
        out.flush();
    }

    /** A whole short message. */
    byte[] receive() throws IOException {
        begin();
        byte[] message = rest();
        throwIfError(message);
        if (message.length == 0) {
            throw malformed();
        }
        return message;
    }

    void begin() throws IOException {
        leftInPacket = nextByte() | nextByte() << 8 | nextByte() << 16;
        nextByte();
        continued = leftInPacket == FULL_PACKET;
    }

    /** Whether exactly so many bytes can be left of the message, as far as its present packet tells. */
    boolean mayHaveLeft(long count) {
        return continued ? count >= leftInPacket : count == leftInPacket;
    }

    void read(byte[] target, int offset, int length) throws IOException {
        int done = 0;
        while (done < length) {
            if (leftInPacket == 0 && !continued) {
                throw malformed();
            } else if (leftInPacket == 0) {
                begin();
                continue;
            }
            fillIfEmpty();
            int count = Math.min(length - done, Math.min(leftInPacket, end - start));
            System.arraycopy(buffer, start, target, offset + done, count);
            start += count;
            leftInPacket -= count;
            done += count;
        }
    }

    /** What is left of a message of one packet. */
    byte[] rest() throws IOException {
        byte[] rest = new byte[leftInPacket];
        read(rest, 0, rest.length);
        finish();
        return rest;
    }

    /** Checks that the message is used up. One that fills its last packet is followed by an empty one. */
    void finish() throws IOException {
        if (leftInPacket == 0 && continued) {
            begin();
        }
        if (leftInPacket != 0) {
            throw malformed();
        }
    }

    boolean isBufferEmpty() {
        return start == end;
    }

    private int nextByte() throws IOException {
        fillIfEmpty();
        return buffer[start++] & 0xFF;
    }

    private void fillIfEmpty() throws IOException {
        if (start < end) {
            return;
        }
        if (wire.available() == 0) {
            beforeWaiting.run();
        }
        if (end == FIRST_BUFFER_SIZE && buffer.length < BUFFER_SIZE) {
            buffer = new byte[BUFFER_SIZE];
        }
        int count = in.read(buffer);
        if (count < 0) {
            throw new EOFException("the source closed the connection");
        }
        start = 0;
        end = count;
    }

    static IOException malformed() {
        return new IOException("the source sent a malformed packet");
    }
}
