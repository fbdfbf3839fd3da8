package dev.baton.channel.status;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventConsumer;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.io.relay.RelayLog;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the transactions of a relay log that the target lacks. */
public final class Unapplied implements Closeable {
    private final Position applied;
    private final TransactionReader transactions;
    private @Nullable Event format;

    /**
     * @param checkpoint as far as it is known. It has no file if nothing was ever applied from this log
     * @param bookmark saves reading the checkpoint's file from its start
     */
    public Unapplied(RelayLog relay, Position checkpoint, @Nullable Bookmark bookmark) throws IOException {
        EventLog log = relay.readerUntilNow();
        boolean marked = bookmark != null && Files.exists(Path.of(bookmark.file()));
        applied = marked || relay.canCatchUpWith(checkpoint) ? checkpoint : log.start();
        if (bookmark != null && marked) {
            Position start = new Position(GtidSet.EMPTY, bookmark.sourceFile(), bookmark.sourceOffset());
            transactions = new TransactionReader(relay.openAt(bookmark), start);
        } else {
            transactions = new TransactionReader(log.open(applied), Position.UNKNOWN, event -> {
                format = event.type() == EventType.FORMAT_DESCRIPTION ? event : format;
            });
        }
    }

    /** Moves to the next transaction. Returns null at the end of the log. */
    public @Nullable TransactionStart next() throws IOException {
        while (transactions.nextTransaction()) {
            TransactionStart found = transactions.start();
            if (!found.isWithin(applied)) {
                return found;
            }
        }
        return null;
    }

    /** Hands over a log of the present transaction alone, but for its magic. It needs a start without a bookmark. */
    public void copy(EventConsumer sink) throws IOException {
        sink.accept(requireNonNull(format));
        while (transactions.isOpen()) {
            sink.accept(requireNonNull(transactions.nextEvent(), "a relay log holds whole transactions"));
        }
    }

    /** The event that starts the present transaction. */
    Event first() {
        return transactions.first();
    }

    Position applied() {
        return applied;
    }

    @Override
    public void close() throws IOException {
        transactions.close();
    }
}
