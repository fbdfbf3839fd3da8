package dev.baton.io.relay;

import dev.baton.applier.support.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.LoggerFactory;

/** Space that is kept back for a full disk. Only ended files can be purged, and ending one takes a little. */
record DiskReserve(RelayFolder folder) {
    private static final int SIZE = 64 << 10;

    void keep() {
        try {
            if (file().toFile().length() < SIZE) {
                byte[] incompressible = new byte[SIZE];
                ThreadLocalRandom.current().nextBytes(incompressible);
                Files.write(OwnerOnly.file(file()), incompressible);
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(DiskReserve.class).debug("No space to keep back; the next file tries again", e);
        }
    }

    void release() throws IOException {
        Files.deleteIfExists(file());
    }

    private Path file() {
        return folder.path().resolve("relay.reserve");
    }
}
