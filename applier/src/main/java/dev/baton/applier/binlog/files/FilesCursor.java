package dev.baton.applier.binlog.files;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.RotateEvent;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads files in order. A binlog file does not say its own name, so a made-up rotate event at offset 0 does. */
final class FilesCursor implements EventLog.Cursor {
    private final List<LogFile> files;
    private int index;
    private EventReader reader;
    private @Nullable Event introduction;
    private boolean ended;

    private FilesCursor(List<LogFile> files, int index, EventReader reader) {
        this.files = files;
        this.index = index;
        this.reader = reader;
    }

    static FilesCursor atStart(List<LogFile> files, int index, Position start) throws IOException {
        FilesCursor cursor = new FilesCursor(files, index, read(files.get(index), null));
        cursor.introduce(start);
        return cursor;
    }

    static FilesCursor after(List<LogFile> files, int index, Event event) throws IOException {
        return new FilesCursor(files, index, read(files.get(index), event.offset() == 0 ? null : event));
    }

    private static EventReader read(LogFile file, @Nullable Event after) throws IOException {
        long offset = after == null ? EventReader.MAGIC_LENGTH : after.offset() + after.bytes().length;
        InputStream in = LogFile.open(file.path());
        in.skipNBytes(offset);
        return new EventReader(in, file.path().toString(), offset, after == null ? null : after.format());
    }

    private void introduce(Position start) {
        LogFile file = files.get(index);
        RotateEvent place = new RotateEvent(start.file(), start.offset());
        byte[] rotate = place.encode(
                file.serverId(), Event.FLAG_ARTIFICIAL, file.format().format());
        introduction = new Event(rotate, file.format().format(), file.path().toString(), 0);
    }

    @Override
    public @Nullable Event poll() throws IOException {
        while (introduction == null) {
            Event event = reader.next();
            if (event == null && index + 1 == files.size()) {
                ended = true;
                return null;
            } else if (event == null) {
                nextFile();
            } else if (!leavesRenamedFile(event)) {
                return event;
            }
        }
        Event event = introduction;
        introduction = null;
        return event;
    }

    private void nextFile() throws IOException {
        LogFile next = files.get(++index);
        reader.close();
        reader = read(next, null);
        if (!next.isRelay()) {
            introduce(next.start());
        }
    }

    /** Such an event would move the checkpoint to a name that cannot be compared with the file's. */
    private boolean leavesRenamedFile(Event event) {
        LogFile file = files.get(index);
        return event.type() == EventType.ROTATE
                && !file.isRelay()
                && file.filesUntil(RotateEvent.parse(event).file()).orElse(0) != 1;
    }

    /** Files never keep a reader waiting. */
    @Override
    public void await(Duration timeout) {}

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
