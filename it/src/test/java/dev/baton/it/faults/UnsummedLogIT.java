package dev.baton.it.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A source with {@code binlog_checksum=NONE}. */
class UnsummedLogIT extends OnSharedServers {
    @Test
    void aFlippedBitInTheRelayLogIsMended() throws IOException {
        source.run("""
                SET GLOBAL binlog_checksum = NONE; CREATE DATABASE d; CREATE TABLE d.t (id INT PRIMARY KEY, v LONGTEXT);
                INSERT INTO d.t VALUES (1, REPEAT('x', 1000000)); INSERT INTO d.t VALUES (2, 'pay 100')""");
        Baton.fetchAll(source, link.relayDir());
        Path file = link.relayDir().resolve("default/relay.000001");
        String log = Files.readString(file, ISO_8859_1);
        assertThat(log.contains("pay 100")).isTrue();
        Files.writeString(file, log.replace("pay 100", "pay 900"), ISO_8859_1);

        link.assertCatchesUp();
    }
}
