package dev.baton.io.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Peers that no MySQL at hand can play: each is a fixed answer on a loopback port. */
@Timeout(30)
class LoginTest {
    @TempDir
    Path dir;

    private ServerSocket listener;
    private Fetcher fetcher;

    @BeforeEach
    void listen() throws IOException {
        listener = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        fetcher = new Fetcher(
                new ServerAddress("127.0.0.1", listener.getLocalPort(), "user", "hunter2"),
                RelayLog.open(dir, "a", Clock.SYSTEM),
                new FetchOptions(0, 1 << 20, 0, false, SourceGuard.ANY_CHANNEL));
    }

    @AfterEach
    void close() throws IOException {
        listener.close();
    }

    @Test
    void sendsNoClearPasswordWithoutTls() throws Exception {
        ByteSink answer = packet(greeting("8.0.40"), 0, new ByteSink());
        Future<String> heard = answer(packet(new ByteSink().u8(0xFE).text("mysql_clear_password\0"), 2, answer));
        assertRefused("in the clear");
        assertThat(heard.get()).contains("user").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"mysql_clear_password, in the clear", "authentication_oci_client, authentication_oci_client"})
    void theDriverSendsNoClearPasswordAndUsesNoLocalKeys(String plugin, String refusal) throws Exception {
        ByteSink answer = packet(greeting("8.0.40"), 0, new ByteSink());
        Future<String> heard = answer(packet(new ByteSink().u8(0xFE).text(plugin + "\0"), 2, answer));
        ServerAddress peer = new ServerAddress("127.0.0.1", listener.getLocalPort(), "user", "hunter2");
        assertThatThrownBy(peer::connect).hasMessageContaining(refusal);
        assertThat(heard.get()).contains("user").doesNotContain("hunter2");
    }

    @Test
    void refusesMariaDb() {
        answer(packet(greeting("5.5.5-10.11.6-MariaDB"), 0, new ByteSink()));
        assertRefused("MariaDB");
    }

    @Test
    void refusesWhatIsNotMysql() {
        answer(new ByteSink().text("HTTP/1.1 400 Bad Request\r\n\r\n"));
        assertRefused("host and port");
    }

    @Test
    void refusesACutGreeting() {
        answer(packet(new ByteSink().u8(10).text("8.0.40"), 0, new ByteSink()));
        assertRefused("host and port");
    }

    @Test
    @Timeout(5)
    void stopsAtOnceWhileThePeerIsSilent() throws Exception {
        FutureTask<Void> stopping = new FutureTask<>(() -> {
            try (Socket peer = listener.accept()) {
                fetcher.stop();
                assertThat(peer.getInputStream().read()).isEqualTo(-1);
                return null;
            }
        });
        new Thread(stopping).start();
        fetcher.start(Start.parse("earliest"));
        fetcher.run();
        stopping.get();
        assertThat(fetcher.status().connected()).isFalse();
    }

    private void assertRefused(String text) {
        assertThatThrownBy(() -> fetcher.start(Start.parse("earliest")))
                .isInstanceOf(StopException.class)
                .hasMessageContaining(text)
                .hasMessageNotContaining("hunter2");
    }

    private static ByteSink greeting(String version) {
        ByteSink out = new ByteSink().u8(10).text(version + "\0").zeros(4).text("12345678\0");
        out.littleEndian(0x8200, 2)
                .u8(45)
                .zeros(2)
                .littleEndian(0x0008, 2)
                .u8(21)
                .zeros(10);
        return out.text("123456789012\0mysql_native_password\0");
    }

    private static ByteSink packet(ByteSink body, int sequence, ByteSink out) {
        return out.littleEndian(body.size(), 3).u8(sequence).bytes(body.toArray());
    }

    /** Returns all that the client sends. */
    private Future<String> answer(ByteSink bytes) {
        FutureTask<String> peer = new FutureTask<>(() -> {
            try (Socket socket = listener.accept()) {
                socket.getOutputStream().write(bytes.toArray());
                return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
            }
        });
        new Thread(peer).start();
        return peer;
    }
}
