package dev.baton.applier.binlog.files;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/** Binlog or relay files, plain or gzipped, as one log. */
public final class LogFiles implements EventLog {

    private final List<LogFile> files;
    private final List<FileChain.Entry> entries;

    /** @throws StopException unless the files are MySQL logs that follow one another */
    public LogFiles(List<Path> paths) {
        if (paths.isEmpty()) {
            throw new IllegalArgumentException("no files are given");
        }
        files = paths.stream().map(LogFile::read).toList();
        entries = FileChain.verify(files);
    }

    /** A file's content, unpacked if it is gzipped. */
    public static InputStream bytesOf(Path path) throws IOException {
        return LogFile.open(path);
    }

    @Override
    public SourceIdentity source() {
        return new SourceIdentity(
                "",
                files.stream()
                        .mapToLong(LogFile::serverId)
                        .filter(id -> id != 0)
                        .findFirst()
                        .orElse(0));
    }

    @Override
    public Position start() {
        return files.get(0).start();
    }

    @Override
    public boolean isPurged() {
        return false;
    }

    @Override
    public Cursor open(Position position) throws IOException {
        for (int i = entries.size() - 1; i >= 0; i--) {
            if (entries.get(i).start().isWithin(position)) {
                return cursorAt(entries.get(i));
            }
        }
        checkLeadsToFirstFile(position);
        return cursorAt(entries.get(0));
    }

    private Cursor cursorAt(FileChain.Entry entry) throws IOException {
        return FilesCursor.atStart(files, entry.index(), entry.start().position());
    }

    private void checkLeadsToFirstFile(Position position) {
        LogFile first = files.get(0);
        Position start = first.start();
        GtidSet missing = start.gtids().minus(position.gtids());
        OptionalLong distance = position.filesUntil(start.file());
        if (entries.get(0).start().precedes(position)
                || (missing.isEmpty() && position.file().isEmpty())) {
            return;
        }
        if (missing.isEmpty() && distance.orElse(0) == 1 && start.offset() == EventReader.MAGIC_LENGTH) {
            throw new StopException(
                    "The target is at " + position + ", and nothing shows that this is the end of " + position.file()
                            + ".",
                    "Give that file before " + first.path() + ". What the target has already is skipped.");
        }
        throw new StopException(
                "There is a gap: the target is at " + position + ", but " + first.path() + " starts at " + start
                        + (missing.isEmpty() ? "." : ", so " + missing + " is missing."),
                "Start with the file that holds the target's position, under the name that the source gave it.");
    }

    @Override
    public Cursor openAfter(Event event) throws IOException {
        int index = files.stream().map(file -> file.path().toString()).toList().indexOf(event.file());
        return FilesCursor.after(files, index, event);
    }
}
