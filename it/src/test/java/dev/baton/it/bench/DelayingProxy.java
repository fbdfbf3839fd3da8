package dev.baton.it.bench;

import dev.baton.it.harness.Background;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Makes a local server seem far away. Like a long cable, it delays bytes without limiting how many are under way. */
final class DelayingProxy implements AutoCloseable {
    private static final int CHUNK_BYTES = 1 << 16;
    private static final int CHUNKS_UNDER_WAY = 256;

    /** Empty bytes mark the end of the stream. */
    private record Chunk(long dueNanos, byte[] bytes) {}

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());

    DelayingProxy(int serverPort, Duration roundTrip) throws IOException {
        Background.untilClosed(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(Sandbox.HOST, serverPort);
                forward(client, server, roundTrip);
                forward(server, client, roundTrip);
            }
        });
    }

    String url() {
        return "mysql://root@" + Sandbox.HOST + ":" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void forward(Socket from, Socket to, Duration roundTrip) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Chunk> cable = new ArrayBlockingQueue<>(CHUNKS_UNDER_WAY);
        Background.untilClosed(() -> {
            byte[] buffer = new byte[CHUNK_BYTES];
            try {
                for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                    cable.put(new Chunk(System.nanoTime() + roundTrip.toNanos() / 2, Arrays.copyOf(buffer, length)));
                }
            } finally {
                cable.put(new Chunk(0, new byte[0]));
            }
        });
        Background.untilClosed(() -> {
            try (to) {
                for (Chunk chunk; (chunk = cable.take()).bytes().length > 0; ) {
                    while (chunk.dueNanos() - System.nanoTime() > 0) {
                        LockSupport.parkNanos(chunk.dueNanos() - System.nanoTime());
                    }
                    to.getOutputStream().write(chunk.bytes());
                }
            }
        });
    }
}
