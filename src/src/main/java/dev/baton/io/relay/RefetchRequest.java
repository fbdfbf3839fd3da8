package dev.baton.io.relay;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a reader, in any process, asks the writer to start the log afresh at a checkpoint. */
record RefetchRequest(RelayFolder folder) {
    private static final String NAME = "relay.wanted";

    void make(Position checkpoint) throws IOException {
        folder.replace(NAME, new PublishedEnd(0, 0, new Boundary(checkpoint, false)).encode(), false);
    }

    boolean isPending() {
        return Files.exists(file());
    }

    @Nullable
    Position checkpoint() throws IOException {
        try {
            PublishedEnd wanted = isPending() ? PublishedEnd.decode(Files.readAllBytes(file())) : null;
            return wanted == null ? null : wanted.received().position();
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    void withdraw() throws IOException {
        Files.deleteIfExists(file());
    }

    private Path file() {
        return folder.path().resolve(NAME);
    }
}
