package dev.baton.tools.inspect;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventSource;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.support.Clock;
import dev.baton.channel.catalog.RelayCatalog;
import dev.baton.io.relay.RelayLog;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** One thing to inspect: a file, a stream or a relay log. */
public interface Input {
    /** Takes the events in order. */
    interface Reader {
        /** Takes a log's events. A transaction may go on in the next log. */
        void readLog(EventSource events) throws IOException;

        /** Like {@link #readLog}, for a log that starts there and has a reading of its source's catalog. */
        void readRelayLog(EventSource events, Position start, SourceCatalog catalog) throws IOException;

        /** Takes an event from text, which holds no transaction boundaries. */
        void acceptPasted(Event event) throws IOException;
    }

    void read(Reader reader) throws IOException;

    /** A log, plain or gzipped, or text with BINLOG blocks. */
    static Input ofFile(Path file) {
        return reader -> {
            try (InputStream in = new FileInputStream(file.toFile())) {
                ofStream(in, file.toString()).read(reader);
            }
        };
    }

    static Input ofStream(InputStream stream, String name) {
        return reader -> {
            try {
                LogStream.read(stream, name, reader);
            } catch (IOException e) {
                throw new StopException(
                        "Cannot read " + name + " further: " + e.getMessage() + ".",
                        "If it is still being written, look again later. Otherwise get a whole copy.");
            }
        };
    }

    /** What the channel's relay log holds now. A fetch may be adding to it. */
    static Input ofRelayLog(Path relayDir, String channel, Clock clock) {
        return reader -> {
            try (RelayLog relay = RelayLog.open(relayDir, channel, clock)) {
                EventLog log = relay.readerUntilNow();
                try (EventLog.Cursor cursor = log.open(log.start())) {
                    reader.readRelayLog(cursor, log.start(), new RelayCatalog(relay, clock));
                }
            }
        };
    }
}
