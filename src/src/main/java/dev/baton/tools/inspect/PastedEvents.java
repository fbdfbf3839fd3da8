package dev.baton.tools.inspect;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;

/** Decodes base64 into events. A paste seldom has the format description, so checksums show themselves by fitting. */
final class PastedEvents {
    private static final int GROUP = 4;
    private static final int ASSUMED_VERSION = 80000;
    private static final String REMEDY = "Paste the block whole, as mysqlbinlog printed it.";

    private final String name;
    private final Input.Reader reader;
    private final StringBuilder undecoded = new StringBuilder();
    private final ByteSink bytes = new ByteSink();
    private FormatDescription format = new FormatDescription(ASSUMED_VERSION, 0, false, EventType.GTID_TAGGED, false);
    private boolean described;
    private boolean insideStatement;
    private long eventLine;
    private long count;

    PastedEvents(String name, Input.Reader reader) {
        this.name = name;
        this.reader = reader;
    }

    boolean isInsideEvent() {
        return bytes.size() > 0 || !undecoded.isEmpty();
    }

    void accept(String base64, long line) throws IOException {
        eventLine = isInsideEvent() ? eventLine : line;
        undecoded.append(base64);
        int whole = undecoded.length() / GROUP * GROUP;
        // Each event is encoded alone, so padding may come anywhere.
        for (int start = 0; start < whole; ) {
            int padding = undecoded.indexOf("=", start);
            int end = padding < 0 || padding >= whole ? whole : (padding / GROUP + 1) * GROUP;
            try {
                bytes.bytes(Base64.getDecoder().decode(undecoded.substring(start, end)));
            } catch (IllegalArgumentException e) {
                throw damaged("has lost or gained characters");
            }
            cutEvents(line);
            start = end;
        }
        undecoded.delete(0, whole);
    }

    void finish() throws IOException {
        if (isInsideEvent() && undecoded.length() >= 2) {
            // A selection with the mouse often misses the padding.
            accept("=".repeat(GROUP - undecoded.length()), eventLine);
        }
        if (isInsideEvent()) {
            throw damaged("is cut off");
        }
        if (count == 0) {
            throw new StopException(
                    name + " is no MySQL binary log, and holds no BINLOG block.",
                    "Give a binlog or relay file, or the base64 lines that mysqlbinlog prints without"
                            + " --base64-output=DECODE-ROWS.");
        }
    }

    private void cutEvents(long line) throws IOException {
        int start = 0;
        while (bytes.size() - start >= Event.HEADER_LENGTH) {
            int type = bytes.array()[start + Event.TYPE_OFFSET] & 0xFF;
            long length = ByteReader.littleEndian(bytes.array(), start + Event.LENGTH_OFFSET, 4);
            if (!EventType.isKnown(type) || length < Event.HEADER_LENGTH || length > Event.MAX_LENGTH) {
                throw damaged("does not start as an event does");
            }
            if (length > bytes.size() - start) {
                break;
            }
            try {
                emit(Arrays.copyOfRange(bytes.array(), start, start + (int) length), type);
            } catch (StopException e) {
                throw e.at("line " + eventLine + " of " + name);
            }
            start += (int) length;
            eventLine = line;
        }
        if (start > 0) {
            System.arraycopy(bytes.array(), start, bytes.array(), 0, bytes.size() - start);
            bytes.truncate(bytes.size() - start);
        }
    }

    private void emit(byte[] whole, int type) throws IOException {
        int end = whole.length - Event.CHECKSUM_LENGTH;
        boolean summed = end >= Event.HEADER_LENGTH
                && Event.checksum(whole, end) == ByteReader.littleEndian(whole, end, Event.CHECKSUM_LENGTH);
        if (type == EventType.FORMAT_DESCRIPTION) {
            format = FormatDescription.parse(whole);
            described = true;
        } else if (!described && !insideStatement) {
            format = new FormatDescription(format.version(), 0, false, format.typeCount(), summed);
        }
        if (summed != format.hasChecksums() && (format.hasChecksums() || !described)) {
            throw damaged(summed ? "has a checksum, but that of the event before it is wrong" : "has a wrong checksum");
        }
        // The header tells where the event stood in the server's file.
        long offset = Math.max(0, ByteReader.littleEndian(whole, Event.END_POSITION_OFFSET, 4) - whole.length);
        Event event = new Event(whole, format, name, offset);
        insideStatement = type == EventType.TABLE_MAP
                || (EventType.isRows(type) && !RowsEvent.parse(event).endsStatement());
        count++;
        reader.acceptPasted(event);
    }

    private StopException damaged(String how) {
        return new StopException("The base64 text from line " + eventLine + " of " + name + " " + how + ".", REMEDY);
    }
}
