package dev.baton.applier.binlog.files;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventSource;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Proves that files follow one another with nothing missing. That takes reading all but the last. */
final class FileChain {
    private EventSource events = () -> null;
    private TransactionReader transactions;
    private boolean endsWithRotate;

    private FileChain(Boundary start) {
        transactions = readerFrom(start);
    }

    /** It goes on from file to file. */
    private TransactionReader readerFrom(Boundary start) {
        return new TransactionReader(
                () -> events.poll(), start, other -> endsWithRotate = other.type() == EventType.ROTATE);
    }

    /** A file that a reader may start at. */
    record Entry(int index, Boundary start) {}

    static List<Entry> verify(List<LogFile> files) {
        for (int i = 1; i < files.size(); i++) {
            checkOrder(files.get(i - 1), files.get(i));
        }
        LogFile first = files.get(0);
        List<Entry> entries = new ArrayList<>(List.of(new Entry(0, new Boundary(first.start(), first.anonymous()))));
        FileChain chain = new FileChain(entries.get(0).start());
        for (int i = 1; i < files.size(); i++) {
            LogFile next = files.get(i);
            Boundary end = chain.readThrough(files.get(i - 1));
            checkGtids(files.get(i - 1), end.position().gtids(), next);
            if (end.byOffset() || next.anonymous()) {
                checkNames(files.get(i - 1), chain.endsWithRotate, next);
            }
            Position start = next.isRelay() && next.origin() == null ? end.position() : next.start();
            // MySQL splits a transaction over two relay files when it reconnects. No reader may start in the second.
            if (!chain.transactions.isOpen()) {
                entries.add(new Entry(i, new Boundary(start, end.byOffset())));
            }
            if (!next.isRelay()) {
                Position place = new Position(end.position().gtids(), start.file(), start.offset());
                chain.transactions = chain.readerFrom(new Boundary(place, end.byOffset()));
            }
        }
        return entries;
    }

    private static void checkOrder(LogFile file, LogFile next) {
        if (file.filesUntil(next.name()).orElse(1) < 1
                || file.path().equals(next.path())
                || !next.gtids().containsAll(file.gtids())) {
            throw new StopException(
                    next.path() + " does not come after " + file.path() + " in the source's log.",
                    "Name the files of one source in their order, each once.");
        }
    }

    /** Returns where its last whole transaction ends. */
    private Boundary readThrough(LogFile file) {
        endsWithRotate = false;
        try (EventReader reader =
                EventReader.fromStart(LogFile.open(file.path()), file.path().toString())) {
            events = reader::next;
            while (transactions.poll() != null) {
                endsWithRotate = false;
            }
        } catch (IOException e) {
            throw LogFile.unreadable(file.path(), e);
        }
        if (!file.isRelay() && transactions.isOpen()) {
            throw incomplete(file);
        }
        return transactions.boundary();
    }

    private static void checkGtids(LogFile file, GtidSet soFar, LogFile next) {
        GtidSet missing = next.gtids().minus(soFar);
        if (!missing.isEmpty()) {
            throw new StopException(
                    "There is a gap between " + file.path() + " and " + next.path() + ": " + missing + " is missing.",
                    "Add the files in between, and check that each is a whole copy.");
        }
    }

    private static void checkNames(LogFile file, boolean closed, LogFile next) {
        OptionalLong distance = file.filesUntil(next.name());
        if (distance.isEmpty()) {
            throw new StopException(
                    "Without GTIDs, only their names could show that " + next.path() + " follows " + file.path() + ".",
                    "Give the files the numbered names that the source gave them.");
        }
        if (distance.getAsLong() > 1) {
            throw new StopException(
                    "There is a gap between " + file.path() + " and " + next.path() + ".", "Add the files in between.");
        }
        if (!closed && !file.isRelay() && !next.format().format().serverStarted()) {
            throw incomplete(file);
        }
    }

    private static StopException incomplete(LogFile file) {
        return new StopException(
                "There is a gap after " + file.path() + ", which lacks its end.",
                "Copy it again, now that the source has closed it.");
    }
}
