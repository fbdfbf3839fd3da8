package dev.baton.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A network between a client and a server, on which connections can be cut, or held up without being closed. */
public final class Proxy implements AutoCloseable {
    public enum Direction {
        REQUESTS,
        ANSWERS
    }

    /** What becomes of a new connection. */
    private enum Door {
        OPEN,
        REFUSING,
        SILENT
    }

    /** Springs once. */
    private interface Trap {
        /** How many of the bytes pass before it springs, or -1 if it does not. */
        int springsAfter(Wire wire, Direction direction, byte[] bytes, int count);
    }

    private record Armed(Trap trap, Consumer<Wire> effect, CompletableFuture<Wire> sprung) {}

    private final ServerSocket listener;
    private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Armed> armed = new AtomicReference<>();
    private final AtomicInteger ended = new AtomicInteger();
    private volatile Server server;
    private volatile Door door = Door.OPEN;
    private volatile Duration delay = Duration.ZERO;

    public Proxy(Server server) {
        this.server = server;
        try {
            listener = new ServerSocket(0, 0, InetAddress.getByName(Sandbox.HOST));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Background.untilClosed(() -> {
            while (true) {
                Wire wire = new Wire(listener.accept());
                Background.untilClosed(wire::connect);
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String url() {
        return "mysql://root@" + Sandbox.HOST + ":" + port();
    }

    /** How many connections have ended. */
    public int ended() {
        return ended.get();
    }

    /** Cuts all connections, and leads new ones to this server. */
    public void pointAt(Server other) {
        server = other;
        cutAll();
        door = Door.OPEN;
    }

    /** As if the server were far away: on each connection, every kilobyte of a request or part of one takes so long. */
    public void delay(Duration time) {
        delay = time;
    }

    public void cutAll() {
        wires.forEach(Wire::cut);
    }

    /** As if the server were down. */
    public void refuse() {
        door = Door.REFUSING;
        cutAll();
    }

    /** As if a cable were pulled: nothing arrives at either end, and neither is told. */
    public void unplug() {
        door = Door.SILENT;
        wires.forEach(Wire::hold);
    }

    /** Lets new connections through. */
    public void open() {
        door = Door.OPEN;
    }

    /** Lets new connections through, and delivers all that was held up. */
    public void heal() {
        armed.set(null);
        open();
        wires.forEach(Wire::release);
    }

    /** Does something to the connection that carries the last of the next so many bytes, right after that byte. */
    public CompletableFuture<Wire> afterBytes(Direction counted, long bytes, Consumer<Wire> effect) {
        AtomicLong left = new AtomicLong(bytes);
        return arm(
                (wire, direction, chunk, count) -> {
                    long before = direction == counted ? left.getAndAdd(-count) : Long.MAX_VALUE;
                    return before > count ? -1 : (int) Math.max(0, before);
                },
                effect);
    }

    /** Passes on the next request that holds a match, and holds up its answer. It needs connections without TLS. */
    public CompletableFuture<Wire> holdAnswerTo(Pattern request) {
        return holdAnswerTo(request, 1);
    }

    /** The same, once so many different connections have carried such a request. */
    public CompletableFuture<Wire> holdAnswerTo(Pattern request, int connections) {
        Set<Wire> carriers = ConcurrentHashMap.newKeySet();
        return arm(
                (wire, direction, chunk, count) -> direction == Direction.REQUESTS
                                && request.matcher(new String(chunk, 0, count, ISO_8859_1))
                                        .find()
                                && carriers.add(wire)
                                && carriers.size() >= connections
                        ? count
                        : -1,
                Wire::holdAnswers);
    }

    private CompletableFuture<Wire> arm(Trap trap, Consumer<Wire> effect) {
        Armed next = new Armed(trap, effect, new CompletableFuture<>());
        armed.set(next);
        return next.sprung;
    }

    /** One connection. */
    public final class Wire {
        private final Socket client;
        private final Socket upstream = new Socket();
        private final Set<Direction> held = EnumSet.noneOf(Direction.class);
        private volatile boolean answerWaits;

        private Wire(Socket client) {
            this.client = client;
            wires.add(this);
        }

        private void connect() throws IOException, InterruptedException {
            try {
                if (door == Door.SILENT) {
                    hold();
                }
                awaitRelease(Direction.REQUESTS);
                if (door != Door.REFUSING) {
                    upstream.connect(new InetSocketAddress(server.host(), server.port()));
                    Background.untilClosed(() -> forward(Direction.ANSWERS, upstream, client));
                    forward(Direction.REQUESTS, client, upstream);
                }
            } finally {
                cut();
            }
        }

        private void forward(Direction direction, Socket from, Socket to) throws IOException, InterruptedException {
            byte[] buffer = new byte[16 << 10];
            try {
                to.setTcpNoDelay(true);
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    LockSupport.parkNanos(direction == Direction.REQUESTS ? delay.toNanos() * (1 + count / 1024) : 0);
                    int passed = springTrap(direction, buffer, count, to);
                    awaitRelease(direction);
                    to.getOutputStream().write(buffer, passed, count - passed);
                }
            } finally {
                awaitRelease(direction);
                cut();
            }
        }

        /** Returns how many bytes it has passed on. */
        private int springTrap(Direction direction, byte[] bytes, int count, Socket to)
                throws IOException, InterruptedException {
            awaitRelease(direction);
            Armed current = armed.get();
            int passing = current == null ? -1 : current.trap.springsAfter(this, direction, bytes, count);
            if (current == null || passing < 0 || !armed.compareAndSet(current, null)) {
                return 0;
            }
            // The other direction waits for this monitor, so no answer slips through ahead of the effect.
            synchronized (this) {
                try {
                    to.getOutputStream().write(bytes, 0, passing);
                } finally {
                    current.effect.accept(this);
                    current.sprung.complete(this);
                }
            }
            return passing;
        }

        private synchronized void awaitRelease(Direction direction) throws InterruptedException {
            while (held.contains(direction)) {
                answerWaits |= direction == Direction.ANSWERS;
                wait();
            }
        }

        /** Whether the server has answered, and the client has not heard it. */
        public boolean holdsAnswer() {
            return answerWaits;
        }

        public synchronized void hold() {
            held.addAll(EnumSet.allOf(Direction.class));
        }

        private synchronized void holdAnswers() {
            held.add(Direction.ANSWERS);
        }

        private synchronized void release() {
            held.clear();
            notifyAll();
        }

        public void cut() {
            try (client;
                    upstream) {
                if (wires.remove(this)) {
                    ended.incrementAndGet();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            release();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cutAll();
    }
}
