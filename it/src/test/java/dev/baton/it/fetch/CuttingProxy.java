package dev.baton.it.fetch;

import dev.baton.applier.target.ServerAddress;
import dev.baton.it.harness.Server;
import dev.baton.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** Forwards to a server, and cuts each connection once the server has sent so many bytes over it. */
final class CuttingProxy implements AutoCloseable {
    private final ServerSocket listener;
    private final AtomicInteger cuts = new AtomicInteger();

    CuttingProxy(Server server, LongSupplier budgets) throws IOException {
        listener = new ServerSocket(Sandbox.freePort(), 8, InetAddress.getByName(Sandbox.HOST));
        background(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket upstream = new Socket(server.host(), server.port());
                long budget = budgets.getAsLong();
                background(() -> forward(client, upstream, Long.MAX_VALUE));
                background(() -> forward(upstream, client, budget));
            }
        });
    }

    private void forward(Socket from, Socket to, long budget) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[8192];
            for (long left = budget; left > 0; ) {
                int count = from.getInputStream().read(buffer, 0, (int) Math.min(left, buffer.length));
                if (count < 0) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
                left -= count;
            }
            cuts.incrementAndGet();
        }
    }

    ServerAddress address() {
        return new ServerAddress(Sandbox.HOST, listener.getLocalPort(), "root", "");
    }

    int cuts() {
        return cuts.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void background(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // Closing a socket is how this work ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private interface Work {
        void run() throws IOException;
    }
}
