package dev.baton.channel.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.AtomicFile;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.OwnerOnly;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Keeps a channel's controls in its relay folder. They may be all that holds a harmful statement back, so each change
 * is synced, and a file that is damaged or gone is a stop and never an empty one.
 */
public final class ControlFile {
    private static final String NAME = "control";

    /** The system's locks are per process. */
    private static final Object IN_PROCESS = new Object();

    private final Path folder;
    private final Path file;

    /** It is empty until the first control file is safely written, and from then on shows that there must be one. */
    private final Path lock;

    public ControlFile(Path folder) {
        this.folder = folder;
        file = folder.resolve(NAME);
        lock = folder.resolve(NAME + ".lock");
    }

    public Controls read() {
        return read(Controls.NONE);
    }

    /** @param earlier what an earlier read gave, which shows that there must be a file even if the whole folder is lost */
    public Controls read(Controls earlier) {
        boolean expected = earlier.generation() > 0 || lock.toFile().length() > 0;
        try {
            if (Files.notExists(file) && !expected) {
                return Controls.NONE;
            }
            return ControlText.decode(Files.readString(file, ISO_8859_1));
        } catch (NoSuchFileException e) {
            throw unusable("it is gone");
        } catch (IllegalArgumentException e) {
            throw unusable(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new StopException(
                    "Cannot read " + file + ": " + e + ".",
                    "Check its permissions, and run baton as the folder's owner.");
        }
    }

    /** Returns the new controls, once they would survive a power loss. */
    public Controls update(Clock clock, UnaryOperator<Controls> change) throws IOException {
        return replace(() -> change.apply(read().next(clock)));
    }

    /** Adds what is known elsewhere. It writes, and makes the folder, only if that is news. */
    public Controls merge(Controls other) throws IOException {
        Controls own = read();
        if (own.merge(other).equals(own)) {
            return own;
        }
        OwnerOnly.folder(folder);
        return replace(() -> read().merge(other));
    }

    /** For a running stage, which puts back from memory a file that is gone. */
    public Controls readOrRestore(Controls earlier) {
        if (earlier.generation() > 0 && Files.notExists(file)) {
            try {
                OwnerOnly.folder(folder);
                replace(() -> Files.exists(file) ? read().merge(earlier) : earlier);
            } catch (IOException e) {
                // It is tried again at the next look, and the stage obeys what it knows meanwhile.
                return earlier;
            }
        }
        try {
            return read(earlier);
        } catch (StopException e) {
            if (earlier.generation() > 0 && Files.notExists(file)) {
                return earlier;
            }
            throw e;
        }
    }

    /** Forgets first all that was set. What a damaged file held back is unknown, so its successor has a pause. */
    public Controls updateCleared(Clock clock, UnaryOperator<Controls> change) throws IOException {
        return replace(() -> {
            try {
                return change.apply(read().next(clock).with(DynamicOptions.NONE));
            } catch (StopException damaged) {
                return change.apply(
                        Controls.NONE.next(clock).with(DynamicOptions.NONE).pause(Set.of(Stage.SQL)));
            }
        });
    }

    private Controls replace(Supplier<Controls> successor) throws IOException {
        synchronized (IN_PROCESS) {
            try (FileChannel locked = AtomicFile.open(lock)) {
                locked.lock();
                Controls controls = successor.get();
                AtomicFile.write(
                        file, out -> out.write(ControlText.encode(controls).getBytes(ISO_8859_1)));
                if (locked.size() == 0) {
                    locked.write(ByteBuffer.wrap(new byte[] {'\n'}));
                    locked.force(true);
                }
                return controls;
            }
        }
    }

    private StopException unusable(String why) {
        return new StopException(
                "Cannot use " + file + ", which may hold a delay or a pause: " + why + ".",
                "Replace it with 'baton set --clear " + ChannelArguments.of(folder) + "', which leaves the SQL stage"
                        + " paused. Then repeat each set and skip that is to hold.");
    }
}
