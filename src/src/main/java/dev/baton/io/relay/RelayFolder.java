package dev.baton.io.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.io.Folders;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files of one channel. The numbered files are the truth: the index and the head can be derived from them. */
record RelayFolder(Path path) {
    static final String INFO = "relay.info";
    static final String HEAD = "relay.head";

    private static final String LOCK = "relay.lock";
    private static final String INDEX = "relay.index";
    private static final String TEMPORARY_PREFIX = "relay-draft-";
    private static final Pattern NUMBERED = Pattern.compile("relay\\.(\\d{6,18})");
    private static final Duration TEMPORARY_LIFE = Duration.ofMinutes(1);
    private static final int HEAD_READS = 20;

    static String name(long number) {
        String digits = Long.toString(number);
        return "relay." + "0".repeat(Math.max(0, 6 - digits.length())) + digits;
    }

    /** The number of the relay file with this name, or -1. */
    static long number(Path file) {
        Matcher name = NUMBERED.matcher(String.valueOf(file.getFileName()));
        return name.matches() ? Long.parseLong(name.group(1)) : -1;
    }

    static StopException damaged(String why) {
        return new StopException(
                ErrorNumber.RELAY_LOG_READ_FAILED,
                why,
                "'baton run' fetches what the target lacks again, as long as the source has it. If not, give copies of"
                        + " the source's files to 'baton apply'.");
    }

    interface Use<T> {
        T run() throws IOException;
    }

    /** Reports a failure of the disk as a stop. */
    <T> T use(Use<T> use) {
        try {
            return use.run();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    StopException failure(IOException cause) {
        return new StopException(
                        "Cannot use the relay log in " + path + ": " + cause + ".",
                        "Check the folder's permissions and the disk's free space.")
                .causedBy(cause);
    }

    Path file(long number) {
        return path.resolve(name(number));
    }

    /** 0 if there is no such file. */
    long size(long number) {
        return file(number).toFile().length();
    }

    NavigableSet<Long> numbers() throws IOException {
        NavigableSet<Long> numbers = new TreeSet<>();
        if (Files.isDirectory(path)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                entries.forEach(entry -> numbers.add(number(entry)));
            } catch (NoSuchFileException deletedMeanwhile) {
                return numbers;
            }
        }
        numbers.remove(-1L);
        return numbers;
    }

    boolean holds(PublishedEnd end) {
        return size(end.file()) >= end.offset();
    }

    Boundary startOf(long number) throws IOException {
        try {
            return RelayFile.startOf(file(number));
        } catch (EOFException e) {
            throw damaged(e.getMessage() + ".");
        }
    }

    /** Null if the file is gone, or damaged there. */
    @Nullable
    Boundary soundStartOf(long number) throws IOException {
        try {
            return startOf(number);
        } catch (StopException damaged) {
            return null;
        } catch (IOException e) {
            if (Files.exists(file(number))) {
                throw e;
            }
            return null;
        }
    }

    /** Relay files hold the source's rows, so only their owner may look inside. */
    void create() throws IOException {
        OwnerOnly.folder(path);
    }

    /** Null if it is missing or damaged. */
    @Nullable
    RelayInfo info() throws IOException {
        Path file = path.resolve(INFO);
        try {
            return Files.isDirectory(path) ? RelayInfo.read(file) : null;
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** The head as last written, which after a power loss may be wrong either way. */
    @Nullable
    PublishedEnd storedHead() throws IOException {
        try {
            for (int read = 0; read < HEAD_READS; read++) {
                PublishedEnd head = PublishedEnd.decode(Files.readAllBytes(path.resolve(HEAD)));
                if (head != null) {
                    return head;
                }
            }
            return null;
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Rotation and purge may run in two processes. Whichever writes last looks again, so the index ends up right. */
    void writeIndex() throws IOException {
        NavigableSet<Long> written;
        do {
            written = numbers();
            StringBuilder lines = new StringBuilder();
            written.forEach(number -> lines.append("./").append(name(number)).append('\n'));
            replace(INDEX, lines.toString().getBytes(UTF_8), false);
        } while (!written.equals(numbers()));
    }

    /** Makes a file appear whole or not at all, and survive a power loss. */
    void writeDurably(String name, byte[] content) throws IOException {
        replace(name, content, true);
        try (FileChannel folder = FileChannel.open(path)) {
            folder.force(true);
        }
    }

    void replace(String name, byte[] content, boolean sync) throws IOException {
        Path temporary = Files.createTempFile(path, TEMPORARY_PREFIX, "-" + name);
        try {
            try (FileOutputStream out = new FileOutputStream(temporary.toFile())) {
                out.write(content);
                if (sync) {
                    out.getFD().sync();
                }
            }
            Files.move(temporary, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Deletes what crashes left half written. A recent one may belong to a process that is purging. */
    void deleteStaleTemporaryFiles(Instant now) throws IOException {
        for (Path temporary : Folders.list(path, TEMPORARY_PREFIX + "*")) {
            if (now.toEpochMilli() - temporary.toFile().lastModified() > TEMPORARY_LIFE.toMillis()) {
                Files.deleteIfExists(temporary);
            }
        }
    }

    LockFile createAndLock() throws IOException {
        create();
        return LockFile.take(
                path,
                LOCK,
                new StopException(
                        "Another baton is already fetching into " + path + ".",
                        "Stop it first, or use another --relay-dir."));
    }

    boolean hasWriter() throws IOException {
        return LockFile.isHeld(path, LOCK);
    }

    /** What lies before a new start is left to purging, which may be off. Newest first, so that a crash leaves no hole. */
    void keepOnlyWhatPrecedes(Position start, long serverId) throws IOException {
        for (long number : numbers().descendingSet()) {
            if (!mayPrecede(file(number), start, serverId)) {
                Files.deleteIfExists(file(number));
            }
        }
    }

    private static boolean mayPrecede(Path file, Position start, long serverId) throws IOException {
        try (EventReader reader = RelayFile.open(file)) {
            LogState first = RelayFile.readPreamble(reader, file);
            boolean related = first.format().serverId() == serverId
                    || !first.boundary().position().gtids().isEmpty();
            return related && first.boundary().precedes(start);
        } catch (EOFException | FileNotFoundException | StopException unreadable) {
            return false;
        }
    }

    /** Oldest first, so that a crash leaves no hole. */
    void deleteBefore(long number) throws IOException {
        for (long old : numbers().headSet(number)) {
            Files.deleteIfExists(file(old));
        }
        writeIndex();
    }
}
