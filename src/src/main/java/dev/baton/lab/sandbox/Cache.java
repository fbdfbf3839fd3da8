package dev.baton.lab.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.baton.io.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Folders that are built once and then shared by every process of this user. */
public record Cache(Path root) {
    /** Fills an empty folder. */
    public interface Builder {
        void build(Path folder) throws IOException;
    }

    /** {@code baton} under {@code XDG_CACHE_HOME}, or else under {@code ~/.cache}. */
    public static Cache ofUser() {
        Path configured = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
        Path base = configured.isAbsolute() ? configured : Path.of(System.getProperty("user.home"), ".cache");
        return new Cache(base.resolve("baton"));
    }

    boolean has(String name) {
        return Files.exists(completeMark(name));
    }

    /**
     * The named folder, built first if no earlier build ran to its end. It is built in place, since unpacked programs
     * hold their own path; a second process waits for the first.
     */
    public Path folder(String name, Builder builder) {
        Path folder = root.resolve(name);
        try {
            if (!has(name)) {
                build(name, folder, builder);
            }
            return folder;
        } catch (IOException e) {
            throw new SandboxException("Cannot prepare " + folder, e);
        }
    }

    private void build(String name, Path folder, Builder builder) throws IOException {
        Files.createDirectories(root);
        // A file lock keeps out other processes only, and the JVM refuses to take one twice.
        synchronized (Cache.class) {
            try (FileChannel lock = FileChannel.open(root.resolve(name + ".lock"), CREATE, WRITE)) {
                lock.lock();
                if (!has(name)) {
                    Folders.delete(folder);
                    builder.build(Files.createDirectory(folder));
                    Files.createFile(completeMark(name));
                }
            }
        }
    }

    private Path completeMark(String name) {
        return root.resolve(name).resolve(".complete");
    }
}
