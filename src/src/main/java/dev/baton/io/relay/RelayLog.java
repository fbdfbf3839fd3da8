package dev.baton.io.relay;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.io.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One channel's relay log. One {@link RelayWriter} appends to it, and any number of threads and processes read it, up to
 * the {@link PublishedEnd}. Every method is thread-safe, and reports a disk failure as a {@link StopException}.
 */
public final class RelayLog implements Closeable {
    private final RelayFolder files;
    private final RelaySignal changes = new RelaySignal();
    private final Clock clock;
    private final RelayPurger purger;
    private final FetchedCounts fetchedCounts;
    private final FetchDemand demand = new FetchDemand();

    /** Set while the writer works through this object, which spares readers the disk. */
    private volatile @Nullable PublishedEnd ownHead;

    private volatile long newestSeen;

    private RelayLog(Path folder, Clock clock) {
        this.clock = clock;
        files = new RelayFolder(folder);
        purger = new RelayPurger(this);
        fetchedCounts = new FetchedCounts(clock);
    }

    /** The channels that have a relay log in the folder, sorted. */
    public static List<String> channelsIn(Path relayDir) {
        try {
            return Folders.list(relayDir, "*").stream()
                    .filter(entry -> Files.exists(entry.resolve(RelayFolder.INFO)))
                    .map(entry -> String.valueOf(entry.getFileName()))
                    .toList();
        } catch (IOException e) {
            throw new RelayFolder(relayDir).failure(e);
        }
    }

    /** Stops if a newer baton has written any channel's folder. */
    public static void refuseNewer(Path relayDir) {
        channelsIn(relayDir)
                .forEach(channel ->
                        RelayInfo.refuseNewer(relayDir.resolve(channel).resolve(RelayFolder.INFO)));
    }

    /** Creates nothing, and refuses a folder of a newer format. The clock also times the stage that fetches into it. */
    public static RelayLog open(Path relayDir, String channel, Clock clock) {
        if (channel.isEmpty() || channel.contains("/") || channel.equals(".") || channel.equals("..")) {
            throw new IllegalArgumentException("'" + channel + "' cannot be the name of a channel's folder");
        }
        RelayInfo.refuseNewer(relayDir.resolve(channel).resolve(RelayFolder.INFO));
        return new RelayLog(relayDir.resolve(channel), clock);
    }

    public Clock clock() {
        return clock;
    }

    public Path folder() {
        return files.path();
    }

    /** Whether it has a start position. Until then it has no source and nothing to read. */
    public boolean isStarted() {
        return files.use(() -> files.info() != null && !files.numbers().isEmpty());
    }

    /** Returns when this process purges or calls {@link #wake}, or the time is up. */
    public void awaitChange(Duration timeout) throws InterruptedException {
        changes.await(changes.count(), timeout);
    }

    /** Where the last whole transaction ends, in the source's terms. */
    public Position received() {
        return head().received().position();
    }

    /** Whether the GTIDs alone tell where it ends. */
    public boolean followsGtids() {
        return !head().received().byOffset();
    }

    /** The server that was last fetched from. */
    public SourceIdentity source() {
        return files.use(() -> Optional.ofNullable(files.info()))
                .orElseThrow(() -> notStarted(files))
                .source();
    }

    public long sizeBytes() {
        return files.use(files::numbers).stream().mapToLong(files::size).sum();
    }

    /**
     * Its cursors end once {@code finished} was true and they have read all that was published by then. Until then, it
     * has the writer fetch again what is damaged or missing.
     */
    public EventLog reader(BooleanSupplier finished) {
        return new RefetchingReader(this, new RelayReader(this, this::head, finished));
    }

    /** Reads from the bookmark up to what is published now. */
    public EventLog.Cursor openAt(Bookmark place) throws IOException {
        return new RelayCursor(
                untilNow(), this, RelayFolder.number(Path.of(place.file())), place.offset(), place.format());
    }

    /** The bytes of the files, from an event that a cursor has returned on. */
    public long bytesFrom(Event event) throws IOException {
        long first = RelayFolder.number(Path.of(event.file()));
        return Math.max(
                0,
                files.numbers().tailSet(first).stream().mapToLong(files::size).sum() - event.offset());
    }

    public FetchedCounts fetchedCounts() {
        return fetchedCounts;
    }

    /** Its cursors end at what is published now. */
    public EventLog readerUntilNow() {
        return untilNow();
    }

    private RelayReader untilNow() {
        PublishedEnd now = head();
        return new RelayReader(this, () -> now, () -> true);
    }

    public FetchDemand demand() {
        return demand;
    }

    /** Makes waiting cursors look again. */
    public void wake() {
        changes.signal();
    }

    /** Whether the log reaches the checkpoint, and has every transaction from there on. */
    public boolean holds(Position checkpoint) {
        return canCatchUpWith(checkpoint) && head().received().includes(checkpoint);
    }

    /** Reads all from the checkpoint on, to tell whether any of it is damaged. */
    public boolean isSoundFrom(Position checkpoint) {
        try (EventLog.Cursor cursor = readerUntilNow().open(checkpoint)) {
            while (cursor.poll() != null) {
                // Reading verifies.
            }
            return true;
        } catch (IOException | StopException damage) {
            return false;
        }
    }

    /** Whether nothing is missing between the checkpoint and the log's end. The checkpoint may lie beyond that end. */
    public boolean canCatchUpWith(Position checkpoint) {
        if (!isStarted()) {
            return false;
        }
        try {
            OptionalLong first = fileFor(checkpoint);
            if (first.isEmpty()) {
                return false;
            }
            NavigableSet<Long> rest = numbers().tailSet(first.getAsLong(), true);
            return rest.size() == rest.last() - first.getAsLong() + 1;
        } catch (StopException damaged) {
            return false;
        } catch (IOException e) {
            throw files.failure(e);
        }
    }

    /** Deletes the files that hold nothing after the position. */
    public void purgeBefore(Position committed) {
        purger.purgeBefore(committed, newestSeen);
    }

    /** The newest file that starts at or before the position. */
    OptionalLong fileFor(Position position) throws IOException {
        OptionalLong found = OptionalLong.empty();
        long newest = head().file();
        for (long number : numbers().headSet(newest, true)) {
            Boundary start = files.soundStartOf(number);
            if (start == null) {
                continue;
            }
            if (!start.precedes(position)) {
                break;
            }
            if (found.isEmpty() || start.isWithin(position)) {
                found = OptionalLong.of(number);
            }
        }
        return found;
    }

    /** Never empty. */
    NavigableSet<Long> numbers() throws IOException {
        NavigableSet<Long> numbers = files.numbers();
        if (numbers.isEmpty()) {
            throw notStarted(files);
        }
        return numbers;
    }

    PublishedEnd head() {
        PublishedEnd head = ownHead;
        if (head == null) {
            head = files.use(this::headOnDisk);
            newestSeen = head.file();
        }
        return head;
    }

    private PublishedEnd headOnDisk() throws IOException {
        PublishedEnd stored = files.storedHead();
        return stored != null && files.holds(stored) && !Files.exists(files.file(stored.file() + 1))
                ? stored
                : RecoveredEnd.find(files).head();
    }

    /** @param head null when the writer is done */
    void publish(@Nullable PublishedEnd head) {
        if (head != null) {
            newestSeen = head.file();
        }
        ownHead = head;
        changes.signal();
    }

    void watchOtherWriter() throws IOException {
        if (ownHead == null) {
            changes.watch(folder());
        }
    }

    RelayFolder files() {
        return files;
    }

    RelaySignal changes() {
        return changes;
    }

    static StopException notStarted(RelayFolder files) {
        return new StopException(
                "There is no relay log in " + files.path() + ".", "Start one with 'baton fetch' or 'baton run'.");
    }

    @Override
    public void close() {
        try {
            changes.close();
        } catch (IOException e) {
            throw files.failure(e);
        }
    }
}
