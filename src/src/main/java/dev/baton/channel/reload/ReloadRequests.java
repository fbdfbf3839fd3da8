package dev.baton.channel.reload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.AtomicFile;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.io.Folders;
import dev.baton.io.relay.LockFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How {@code baton reload} reaches a process. Each has a folder in the relay folder, with a name that no channel can have
 * and a lock that shows it to be alive. A request is an empty file there, and the answer a file beside it.
 */
public final class ReloadRequests implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReloadRequests.class);
    private static final String PREFIX = ".run-";
    private static final String LOCK = "lock";
    private static final String REQUEST = ".request";

    private final Path relayDir;
    private final Path folder;
    private final boolean createsRelayDir;
    private @Nullable LockFile lock;
    private boolean failing;

    /** @param createsRelayDir for a standby; otherwise that is left to the channels, once they have passed their checks */
    public ReloadRequests(Path relayDir, boolean createsRelayDir) {
        this.relayDir = relayDir;
        this.createsRelayDir = createsRelayDir;
        folder = relayDir.resolve(PREFIX + UUID.randomUUID());
    }

    /** One request to one process. */
    public record Request(Path file) {
        /** Gives the answer once. */
        public Optional<ReloadResult> takeAnswer() throws IOException {
            if (!Files.exists(answerFile())) {
                return Optional.empty();
            }
            String[] parts = Files.readString(answerFile()).split("\n", 2);
            Files.deleteIfExists(answerFile());
            return Optional.of(new ReloadResult(Integer.parseInt(parts[0]), parts[1]));
        }

        public boolean isProcessAlive() throws IOException {
            return LockFile.isHeld(file.resolveSibling("."), LOCK);
        }

        private Path answerFile() {
            return file.resolveSibling(file.getFileName() + ".answer");
        }
    }

    /** Asks every process that runs on the relay folder. */
    public static List<Request> send(Path relayDir) throws IOException {
        List<Request> requests = new ArrayList<>();
        for (Path process : Folders.list(relayDir, PREFIX + "*")) {
            if (LockFile.isHeld(process, LOCK)) {
                Path file = process.resolve(UUID.randomUUID() + REQUEST);
                AtomicFile.writeUnsynced(file, out -> {});
                requests.add(new Request(file));
            }
        }
        return requests;
    }

    /** Reloads once for all requests that have come. A folder that cannot be used stops no channel. */
    public void answer(Supplier<ReloadResult> reload) {
        try {
            List<Path> requests = register() ? Folders.list(folder, "*" + REQUEST) : List.of();
            for (Path request : requests) {
                Files.delete(request);
            }
            if (!requests.isEmpty()) {
                ReloadResult result = reload.get();
                byte[] answer = (result.exitStatus() + "\n" + result.text()).getBytes(UTF_8);
                for (Path request : requests) {
                    AtomicFile.writeUnsynced(new Request(request).answerFile(), out -> out.write(answer));
                }
            }
            failing = false;
        } catch (IOException | UncheckedIOException e) {
            if (!failing) {
                LOG.warn("baton reload cannot reach this process: {}", e.toString());
            }
            failing = true;
        }
    }

    private boolean register() throws IOException {
        if (lock != null && lock.isDeleted()) {
            lock.close();
            lock = null;
        }
        if (lock == null && (createsRelayDir || Files.isDirectory(relayDir))) {
            lock = LockFile.take(
                    OwnerOnly.folder(folder),
                    LOCK,
                    new StopException("Another process has locked " + folder + ".", "End that process."));
            // Those of killed processes. One that was only about to lock its folder makes it again.
            for (Path other : Folders.list(relayDir, PREFIX + "*")) {
                if (!LockFile.isHeld(other, LOCK)) {
                    Folders.delete(other);
                }
            }
        }
        return lock != null;
    }

    @Override
    public void close() {
        try {
            if (lock != null) {
                lock.close();
                Folders.delete(folder);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("The next process deletes the folder", e);
        }
    }
}
