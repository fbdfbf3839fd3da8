package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.error.StopException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a prepared XA transaction again, whole, from the file that first brought it. */
final class XaOriginal {
    private final XaPreamble.Original original;
    private final OutputStream out;
    private boolean started;

    private XaOriginal(XaPreamble.Original original, OutputStream out) {
        this.original = original;
        this.out = out;
    }

    /** Writes a preamble and the events. Returns false if the file no longer has them all. */
    static boolean copy(XaPreamble.Original original, OutputStream out) throws IOException {
        try (InputStream in = Files.newInputStream(Path.of(original.file()))) {
            return new XaOriginal(original, out).copy(EventReader.fromStart(in, original.file()), original.offset());
        } catch (NoSuchFileException | EOFException | StopException gone) {
            return false;
        }
    }

    private boolean copy(EventReader events, long from) throws IOException {
        for (Event event = events.next(); event != null; event = events.next()) {
            if (event.offset() < from) {
                continue;
            }
            if (event.type() == EventType.TRANSACTION_PAYLOAD && !started) {
                try (EventReader inner = Payload.open(event)) {
                    return copy(inner, 0);
                }
            } else if (!started) {
                if (!original.startsWith(event)) {
                    return false;
                }
                started = true;
                out.write(new XaPreamble(event.format(), null).encode());
            } else if (event.type() == EventType.XA_PREPARE) {
                return true;
            } else if (EventType.isGtid(event.type()) || event.type() == EventType.ROTATE) {
                return false;
            } else {
                out.write(event.bytes());
            }
        }
        return false;
    }
}
