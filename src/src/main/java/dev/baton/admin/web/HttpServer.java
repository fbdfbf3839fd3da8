package dev.baton.admin.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.slf4j.LoggerFactory;

/** Serves a few read-only documents. No thread ever waits for a client, so a slow one holds up nothing. */
final class HttpServer implements AutoCloseable {
    private static final int MAX_THREADS = 4;
    /** Leaves replication its file descriptors. */
    private static final int MAX_CONNECTIONS = 256;

    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    /** An answer. The type is a media type, without its character set. */
    record Document(int status, String type, String body) {
        static Document of(String type, String body) {
            return new Document(HttpStatus.OK_200, type, body);
        }

        static Document text(int status, String line) {
            return new Document(status, "text/plain", line + "\n");
        }
    }

    private final HttpAddress address;
    private final Map<String, Function<String, Document>> documents;
    private final Server server;
    private final ServerConnector connector;

    /** @param documents by path; each is given the query, which may be empty */
    HttpServer(HttpAddress address, Map<String, Function<String, Document>> documents) {
        this.address = address;
        this.documents = documents;
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 2);
        threads.setName("http");
        threads.setDaemon(true);
        threads.setReservedThreads(0);
        server = new Server(threads, new ScheduledExecutorScheduler("http-timer", true), null);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        connector = new ServerConnector(server, 0, 1, new HttpConnectionFactory(http));
        connector.setHost(address.host());
        connector.setPort(address.port());
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        connector.setAcceptQueueSize(MAX_CONNECTIONS);
        server.addConnector(connector);
        connector.addEventListener(new Connection.Listener() {
            @Override
            public void onOpened(Connection connection) {
                makeRoom();
            }
        });
    }

    /** Refusing the newest would let slow clients lock the health check out. */
    private synchronized void makeRoom() {
        Collection<EndPoint> open = connector.getConnectedEndPoints();
        if (open.size() > MAX_CONNECTIONS) {
            open.stream()
                    .filter(EndPoint::isOpen)
                    .min(Comparator.comparingLong(EndPoint::getCreatedTimeStamp))
                    .ifPresent(EndPoint::close);
        }
    }

    /** Returns where it listens. */
    HttpAddress start() {
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                send(answer(request), response, callback);
                return true;
            }
        });
        try {
            server.start();
            return new HttpAddress(address.host(), connector.getLocalPort());
        } catch (Exception e) {
            close();
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new StopException(
                    "Cannot listen on " + address + ": "
                            + Objects.requireNonNullElse(cause.getMessage(), "no such host") + ".",
                    "Give --http a free port, and if a host then one of this machine's addresses.");
        }
    }

    private Document answer(Request request) {
        boolean onLoopback = request.getConnectionMetaData().getLocalSocketAddress() instanceof InetSocketAddress local
                && local.getAddress().isLoopbackAddress();
        if (onLoopback && !address.goesBy(Request.getServerName(request))) {
            return Document.text(HttpStatus.MISDIRECTED_REQUEST_421, "Ask for localhost or an IP address.");
        } else if (!List.of("GET", "HEAD").contains(request.getMethod())) {
            return Document.text(HttpStatus.METHOD_NOT_ALLOWED_405, "This server is read-only.");
        }
        Function<String, Document> document = documents.get(Request.getPathInContext(request));
        return document != null
                ? document.apply(Objects.requireNonNullElse(request.getHttpURI().getQuery(), ""))
                : Document.text(HttpStatus.NOT_FOUND_404, "Not found. There are /, /metrics and /health.");
    }

    private static void send(Document document, Response response, Callback callback) {
        response.setStatus(document.status());
        HttpFields.Mutable headers = response.getHeaders();
        headers.put(HttpHeader.CONTENT_TYPE, document.type() + "; charset=utf-8");
        headers.put(HttpHeader.CACHE_CONTROL, "no-store");
        headers.put(HttpHeader.ALLOW, "GET, HEAD");
        headers.put("Content-Security-Policy", POLICY);
        headers.put("X-Content-Type-Options", "nosniff");
        response.write(true, ByteBuffer.wrap(document.body().getBytes(UTF_8)), callback);
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            LoggerFactory.getLogger(HttpServer.class).warn("The HTTP server did not stop cleanly: {}", e.toString());
        }
    }
}
