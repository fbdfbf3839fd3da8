package dev.baton.applier.merge;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.FormatDescription;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What the open transaction has done so far, kept in a file in case it has to be deferred after all. */
final class TransactionJournal implements Closeable {
    /** A time zone with a table map and a rows event, or a statement about a savepoint with no events. */
    record Item(String text, List<Event> events) {}

    private final Path file;
    private final DataOutputStream out;
    private long size;

    TransactionJournal(Path file) throws IOException {
        this.file = file;
        out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
    }

    void add(Item item) throws IOException {
        size++;
        out.writeUTF(item.text);
        out.writeInt(item.events.size());
        for (Event event : item.events) {
            out.writeInt(event.format().version());
            out.writeInt(event.bodyEnd());
            out.write(event.bytes(), 0, event.bodyEnd());
        }
    }

    void read(DeferredStore.Reader<Item> reader) throws IOException, SQLException {
        out.flush();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            for (long i = 0; i < size; i++) {
                String text = in.readUTF();
                List<Event> events = new ArrayList<>();
                for (int count = in.readInt(); count > 0; count--) {
                    FormatDescription format = FormatDescription.ofStoredEvents(in.readInt(), false);
                    events.add(new Event(in.readNBytes(in.readInt()), format, file.toString(), 0));
                }
                reader.accept(new Item(text, events));
            }
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
