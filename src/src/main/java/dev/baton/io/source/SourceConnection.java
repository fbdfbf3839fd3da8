package dev.baton.io.source;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.mysql.ServerAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A logged-in connection. Closing its socket, from any thread, ends it at once. */
final class SourceConnection implements SourceQueries<IOException> {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    private static final int COM_QUERY = 0x03;
    private static final int NULL_VALUE = 0xFB;
    private static final int PARTS_BEFORE_NAME = 4;
    private static final int LONGEST_END_PACKET = 8;

    /** How long a read waits. */
    final Duration timeout;

    final Packets packets;

    SourceConnection(Socket socket, ServerAddress address) throws IOException {
        socket.setTcpNoDelay(true);
        timeout = address.netTimeout();
        int connectMillis = (int) Math.min(CONNECT_TIMEOUT_MILLIS, timeout.toMillis());
        socket.connect(new InetSocketAddress(address.host(), address.port()), connectMillis);
        socket.setSoTimeout(connectMillis);
        packets = new Packets(socket, Login.perform(socket, address));
        socket.setSoTimeout((int) timeout.toMillis());
    }

    void execute(String statement) throws IOException {
        send(statement);
        packets.receive();
    }

    /** The values of the only row, with empty text for NULL. */
    List<String> queryRow(String query) throws IOException {
        return records(query).stream().flatMap(row -> row.values().stream()).toList();
    }

    @Override
    public List<Map<String, String>> records(String query) throws IOException {
        send(query);
        packets.receive(); // The count of columns.
        List<String> names = new ArrayList<>();
        for (byte[] column = packets.receive(); !isEnd(column); column = packets.receive()) {
            ByteReader in = new ByteReader(column, 0, column.length);
            for (int part = 0; part < PARTS_BEFORE_NAME; part++) {
                in.text(in.packed());
            }
            names.add(in.text(in.packed()));
        }
        List<Map<String, String>> records = new ArrayList<>();
        for (byte[] row = packets.receive(); !isEnd(row); row = packets.receive()) {
            ByteReader in = new ByteReader(row, 0, row.length);
            Map<String, String> values = new LinkedHashMap<>();
            for (String name : names) {
                boolean isNull = in.remaining() > 0 && (row[in.position()] & 0xFF) == NULL_VALUE;
                long length = in.packed();
                values.put(name, isNull ? "" : in.text(length));
            }
            records.add(values);
        }
        return records;
    }

    private void send(String sql) throws IOException {
        packets.send(new ByteSink().u8(COM_QUERY).text(sql));
    }

    private static boolean isEnd(byte[] message) {
        return (message[0] & 0xFF) == Packets.END_MARKER && message.length <= LONGEST_END_PACKET;
    }
}
