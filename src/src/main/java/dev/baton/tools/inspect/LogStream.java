package dev.baton.tools.inspect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.error.StopException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.zip.GZIPInputStream;

/** Tells by a stream's first bytes what it holds, since standard input has no name to go by. */
final class LogStream {
    private static final int BUFFER_SIZE = 64 << 10;
    private static final int PEEK_LENGTH = 256;

    private LogStream() {}

    static void read(InputStream stream, String name, Input.Reader reader) throws IOException {
        InputStream in = new BufferedInputStream(stream, BUFFER_SIZE);
        if (peek(in).startsWith("\u001F\u008B")) {
            in = new BufferedInputStream(new GZIPInputStream(in, BUFFER_SIZE), BUFFER_SIZE);
        }
        String start = peek(in);
        if (start.startsWith("þbin") || start.startsWith("ýbin")) {
            try (EventReader events = EventReader.fromStart(in, name)) {
                reader.readLog(events::next);
            }
        } else if (start.contains("\0")) {
            throw new StopException(
                    name + " is neither a MySQL binary log nor UTF-8 text.",
                    "Give a binlog or relay file. If it is text saved as UTF-16, save it as UTF-8.");
        } else {
            PastedEvents events = new PastedEvents(name, reader);
            new PastedText(name, events).read(new InputStreamReader(in, UTF_8));
        }
    }

    private static String peek(InputStream in) throws IOException {
        in.mark(PEEK_LENGTH);
        byte[] start = in.readNBytes(PEEK_LENGTH);
        in.reset();
        return new String(start, ISO_8859_1);
    }
}
