package dev.baton.applier.binlog.files;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.error.StopException;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * What the events ahead of a file's first transaction say about it.
 *
 * @param format its first event
 * @param gtids those that come before it
 * @param origin the place in the source's log that a relay file names, if it does
 * @param serverId the source's, or 0 if a relay file does not tell
 * @param anonymous whether GTIDs cannot show that nothing is missing ahead of it
 */
record LogFile(
        Path path, Event format, GtidSet gtids, @Nullable RotateEvent origin, long serverId, boolean anonymous) {
    private static final String GZIP_SUFFIX = ".gz";
    private static final int GZIP_BUFFER_SIZE = 64 << 10;

    static LogFile read(Path path) {
        if (!Files.isRegularFile(path)) {
            throw Files.isDirectory(path)
                    ? new StopException(path + " is a folder.", "Name the files in it, or give it as --relay-dir.")
                    : new StopException(
                            path + (Files.exists(path) ? " is not a regular file." : " does not exist."),
                            "Name binlog or relay files on disk.");
        }
        try (EventReader reader = EventReader.fromStart(open(path), path.toString())) {
            Event format = reader.next();
            if (format == null) {
                throw new EOFException("it holds no events");
            }
            return read(path, format, reader);
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private static LogFile read(Path path, Event format, EventReader reader) throws IOException {
        List<Event> leading = new ArrayList<>(List.of(format));
        TransactionReader transactions =
                new TransactionReader(() -> nextUnlessTorn(reader), Position.UNKNOWN, leading::add);
        boolean hasTransaction = transactions.nextTransaction();
        if (hasTransaction) {
            leading.add(transactions.first());
        }
        GtidSet gtids = GtidSet.EMPTY;
        RotateEvent origin = null;
        long serverId = 0;
        for (Event event : leading) {
            boolean fromSource = !event.hasFlag(Event.FLAG_RELAY_LOG) && event.type() != EventType.STOP;
            serverId = serverId == 0 && fromSource ? event.serverId() : serverId;
            if (event.type() == EventType.PREVIOUS_GTIDS) {
                gtids = gtids.union(GtidSet.of(event));
            } else if (event.type() == EventType.ROTATE && fromSource && origin == null && isRelay(format)) {
                origin = RotateEvent.parse(event);
            }
        }
        return new LogFile(
                path, format, gtids, origin, serverId, hasTransaction ? transactions.gtid() == null : gtids.isEmpty());
    }

    /** A torn event is reported when its turn comes. */
    private static @Nullable Event nextUnlessTorn(EventReader reader) throws IOException {
        try {
            return reader.next();
        } catch (EOFException e) {
            return null;
        }
    }

    static InputStream open(Path path) throws IOException {
        InputStream in = new FileInputStream(path.toFile());
        try {
            return path.toString().endsWith(GZIP_SUFFIX) ? new GZIPInputStream(in, GZIP_BUFFER_SIZE) : in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    static StopException unreadable(Path path, IOException cause) {
        String why = cause.getMessage() == null ? "it ends too early" : cause.getMessage();
        return new StopException("Cannot read " + path + ": " + why + ".", "Get a whole, readable copy of it.")
                .causedBy(cause);
    }

    private static boolean isRelay(Event format) {
        return format.hasFlag(Event.FLAG_RELAY_LOG | Event.FLAG_ARTIFICIAL);
    }

    boolean isRelay() {
        return isRelay(format);
    }

    String name() {
        String name = String.valueOf(path.getFileName());
        return name.endsWith(GZIP_SUFFIX) ? name.substring(0, name.length() - GZIP_SUFFIX.length()) : name;
    }

    /** How many files later the named one is, or nothing if the two are not of one numbered series. */
    OptionalLong filesUntil(String otherName) {
        return new Position(GtidSet.EMPTY, name(), 0).filesUntil(otherName);
    }

    /** Where it starts, if no file before it tells better. */
    Position start() {
        return origin == null
                ? new Position(gtids, name(), EventReader.MAGIC_LENGTH)
                : new Position(gtids, origin.file(), origin.offset());
    }
}
