package dev.baton.admin.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.admin.web.HttpServer.Document;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpServerTest {
    private static final int TIMEOUT_MILLIS = 25_000;
    private static final String LARGE = "x".repeat(6 << 20);
    private static HttpServer server;
    private static HttpAddress address;

    @BeforeAll
    static void start() {
        server = new HttpServer(
                HttpAddress.parse("0"),
                Map.of(
                        "/",
                        query -> Document.of("text/plain", "secret"),
                        "/large",
                        query -> Document.of("text/plain", LARGE)));
        address = server.start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LOCALHOST:8080", "127.0.0.1:9", "[::1]:9"})
    void answersToTheNamesOfLoopback(String host) throws IOException {
        assertThat(ask("GET /", host))
                .startsWith("HTTP/1.1 200")
                .contains("default-src 'none'")
                .endsWith("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebound.example", "localhost.example:80", "127.0.0.1.example"})
    void refusesANameThatWasPointedAtLoopback(String host) throws IOException {
        assertThat(ask("GET /", host)).startsWith("HTTP/1.1 421").doesNotContain("secret");
    }

    @Test
    void isReadOnlyAndServesOnlyItsDocuments() throws IOException {
        assertThat(ask("POST /", "localhost")).startsWith("HTTP/1.1 405");
        assertThat(ask("HEAD /", "localhost")).startsWith("HTTP/1.1 200").doesNotContain("secret");
        assertThat(ask("GET /HttpServer.class", "localhost")).startsWith("HTTP/1.1 404");
    }

    /** They are more than its threads and its connections, and its idle timeout is longer than this test waits. */
    @Test
    void clientsThatStopSendingOrReadingHoldUpNoOther() throws IOException {
        List<Socket> slow = new ArrayList<>();
        try {
            for (int i = 0; i < 6; i++) {
                slow.add(send("GET /large HTTP/1.1\r\nHost: localhost\r\n\r\n"));
            }
            for (int i = 0; i < 300; i++) {
                slow.add(send("GET / HTTP/1.1\r\nHost: loc"));
            }
            assertThat(ask("GET /", "localhost")).endsWith("secret");
            assertThat(slow).as("those that have had to make room").anyMatch(HttpServerTest::isClosed);
        } finally {
            for (Socket socket : slow) {
                socket.close();
            }
        }
    }

    @Test
    void aTakenPortIsAClearStop() {
        assertThatThrownBy(() -> new HttpServer(address, Map.of()).start())
                .isInstanceOf(StopException.class)
                .hasMessageContaining("Cannot listen on " + address);
    }

    @Test
    void aBarePortMeansLoopback() {
        assertThat(HttpAddress.parse("9104")).isEqualTo(new HttpAddress("127.0.0.1", 9104));
        assertThat(HttpAddress.parse("[::]:80")).isEqualTo(new HttpAddress("::", 80));
        for (String wrong : List.of("", ":80", "65536", "http://localhost:80", "localhost")) {
            assertThatThrownBy(() -> HttpAddress.parse(wrong)).hasMessageContaining("HOST:PORT");
        }
    }

    private static boolean isClosed(Socket socket) {
        try {
            socket.setSoTimeout(100);
            return socket.getInputStream().read() < 0;
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        }
    }

    private static String ask(String request, String host) throws IOException {
        try (Socket socket = send(request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static Socket send(String text) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        socket.connect(new InetSocketAddress(address.host(), address.port()), TIMEOUT_MILLIS);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }
}
