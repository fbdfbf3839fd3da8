package dev.baton.applier.support;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Makes folders and files that are closed to other users from their first moment, whatever the umask. */
public final class OwnerOnly {
    private static final Set<PosixFilePermission> FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");

    private OwnerOnly() {}

    /** Creates the folder and those above it that are missing, or closes it if it exists. */
    public static Path folder(Path path) throws IOException {
        Files.createDirectories(path, PosixFilePermissions.asFileAttribute(FOLDER));
        return Files.setPosixFilePermissions(path, FOLDER);
    }

    /** Creates the file, empty, or closes it if it exists. Never opens an existing one, which would end its locks. */
    public static Path file(Path path) throws IOException {
        try {
            return Files.createFile(path, PosixFilePermissions.asFileAttribute(FILE));
        } catch (FileAlreadyExistsException e) {
            return Files.setPosixFilePermissions(path, FILE);
        }
    }
}
