package dev.baton.applier.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A private folder for what is too large to hold: LOAD DATA files and XA transactions. It is made when needed. */
public final class TempFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TempFolder.class);

    /** The target may ask for any file in it, so nobody may guess its name and put a link there first. */
    private final Path folder = Path.of(System.getProperty("java.io.tmpdir"), "baton-spool-" + UUID.randomUUID());

    private boolean created;

    public Path folder() {
        return folder;
    }

    public Path file(String name) throws IOException {
        if (!created) {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            created = true;
        }
        return folder.resolve(name);
    }

    @Override
    public void close() {
        if (!created) {
            return;
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
            Files.delete(folder);
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}", folder, e.toString());
        }
    }
}
