package dev.baton.io.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.error.StopException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * The end of the last whole transaction, found by reading the newest file. Finding it changes nothing.
 *
 * @param damage set if what follows is more than a torn tail: it had been published, or is there but is wrong
 */
record RecoveredEnd(
        long file, long offset, LogState state, @Nullable String damage) {
    static RecoveredEnd find(RelayFolder folder) throws IOException {
        NavigableSet<Long> numbers = folder.numbers();
        String damage = null;
        for (long number : numbers.descendingSet()) {
            Path path = folder.file(number);
            try (EventReader reader = RelayFile.open(path)) {
                RecoveredEnd tail = scan(folder, number, reader, RelayFile.readPreamble(reader, path));
                return damage == null ? tail : new RecoveredEnd(tail.file, tail.offset, tail.state, damage);
            } catch (EOFException | StopException e) {
                String why = path + " is damaged at its start";
                if (!numbers.contains(number - 1)) {
                    throw RelayFolder.damaged(why + ".").causedBy(e);
                }
                // A torn preamble has nothing behind it, unless a flipped length makes it look torn.
                damage = e instanceof EOFException && !wasPublished(folder, number) ? damage : why;
            }
        }
        throw RelayLog.notStarted(folder);
    }

    private static boolean wasPublished(RelayFolder folder, long number) throws IOException {
        PublishedEnd stored = folder.storedHead();
        return stored != null && stored.file() == number && stored.offset() <= folder.size(number);
    }

    private static RecoveredEnd scan(RelayFolder folder, long number, EventReader reader, LogState state)
            throws IOException {
        PublishedEnd stored = folder.storedHead();
        long published = stored != null && stored.file() == number ? stored.offset() : Long.MAX_VALUE;
        long whole = reader.offset();
        boolean damaged;
        try {
            Event rotate = null;
            for (Event event = reader.next(); event != null; event = reader.next()) {
                if (event.type() == EventType.ROTATE) {
                    rotate = event; // counts only together with the format description that follows it
                    continue;
                }
                if (rotate != null) {
                    state.accept(rotate);
                    rotate = null;
                }
                state.accept(event);
                whole = state.inTransaction() ? whole : reader.offset();
            }
            damaged = false;
        } catch (EOFException e) {
            damaged = whole < published && published <= folder.size(number);
        } catch (StopException e) {
            damaged = whole < published;
        }
        state.abandon();
        String damage = folder.file(number) + " is damaged at offset " + reader.offset();
        return new RecoveredEnd(number, whole, state, damaged ? damage : null);
    }

    PublishedEnd head() {
        return new PublishedEnd(file, offset, state.boundary());
    }
}
