package dev.baton.applier.write.readahead;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Hands a batch's steps to a writer. While writes wait for the disk, it keeps the pages of the next rows being read, and
 * no further ahead than the buffer pool keeps them. For any number of writers at once.
 */
public final class ReadAhead implements AutoCloseable {
    private static final int ROWS_PER_PIECE = 256;
    private static final int MOST_ENTRIES_AHEAD = 4096;
    /** InnoDB evicts a page that was read once when 3/8 of the pool have been read after it. */
    private static final int SHARE_OF_POOL = 5;
    /** A read that takes longer is stuck behind a lock, perhaps the writer's own. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private static final Duration KEPT_WHILE_IDLE = Duration.ofSeconds(5);

    private record Piece(Write step, int rows, int entries, List<Future<?>> reads) {}

    private final Target target;
    private final Clock clock;
    private final DiskWaits waits;
    private final Readers readers;
    private final AtomicInteger entriesAhead = new AtomicInteger();
    private final Cache<TableDefinition, TablePages> tables =
            Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
    private volatile int mostEntries = MOST_ENTRIES_AHEAD;
    private volatile long usedNanos;

    public ReadAhead(Target target, Clock clock) {
        this.target = target;
        this.clock = clock;
        waits = new DiskWaits(this::pageReads, clock);
        readers = new Readers(target);
    }

    private long pageReads() throws SQLException {
        Map<String, Long> status = new HashMap<>();
        try (Connection connection = target.pool().getConnection()) {
            Queries.forEachRow(
                    connection,
                    "SHOW GLOBAL STATUS WHERE Variable_name IN ('Innodb_buffer_pool_reads', 'Innodb_buffer_pool_pages_total')",
                    List.of(),
                    row -> status.put(row.getString(1), row.getLong(2)));
        }
        long pages = status.getOrDefault("Innodb_buffer_pool_pages_total", 0L);
        mostEntries = (int) Math.min(MOST_ENTRIES_AHEAD, pages / SHARE_OF_POOL);
        return status.getOrDefault("Innodb_buffer_pool_reads", 0L);
    }

    /** Whether whole before images would help, which name the index entries that an update removes. */
    public boolean isOn() {
        return waits.isWaiting();
    }

    public void write(WriterConnection writer, List<Write> steps) throws SQLException {
        Iterator<Write> pieces = steps.stream().flatMap(ReadAhead::split).iterator();
        Deque<Piece> ahead = new ArrayDeque<>();
        try {
            int unsent = 0;
            while (pieces.hasNext() || !ahead.isEmpty()) {
                while (pieces.hasNext()
                        && (ahead.isEmpty()
                                || (readers.areThere()
                                        && entriesAhead.get() < mostEntries
                                        && ahead.size() < mostEntries))) {
                    ahead.add(read(pieces.next()));
                }
                Piece next = ahead.getFirst();
                await(next.reads);
                writer.write(next.step);
                unsent += next.entries > 0 || waits.mayBeWaiting() ? Math.max(next.entries, next.rows) : 0;
                if (unsent >= ROWS_PER_PIECE) {
                    // The writer would gather more rows than their pages stay for, and wait for them all unseen.
                    writer.flush();
                    unsent = 0;
                }
                entriesAhead.addAndGet(-ahead.removeFirst().entries);
                if (waits.count(next.rows)) {
                    usedNanos = clock.nanos();
                    readers.use(waits.isWaiting());
                }
            }
        } finally {
            ahead.forEach(piece -> entriesAhead.addAndGet(-piece.entries));
        }
    }

    /** Only rows that may go in any order can be cut apart. */
    private static Stream<Write> split(Write step) {
        if (!(step instanceof Write.Rows rows) || !rows.run().distinct()) {
            return Stream.of(step);
        }
        List<RowChange> changes = rows.run().changes();
        return IntStream.iterate(0, start -> start < changes.size(), start -> start + ROWS_PER_PIECE)
                .mapToObj(start -> new Write.Rows(
                        rows.run().with(changes.subList(start, Math.min(changes.size(), start + ROWS_PER_PIECE)))));
    }

    private Piece read(Write step) throws SQLException {
        if (!(step instanceof Write.Rows rows)) {
            return new Piece(step, 0, 0, List.of());
        }
        RowRun run = rows.run();
        List<Future<?>> reads = new ArrayList<>();
        int entries = 0;
        if (readers.areThere() && run.table().definition().transactional()) {
            List<RowChange> first =
                    run.changes().subList(0, Math.min(run.changes().size(), mostEntries));
            for (TablePages.Query query : pagesOf(run.table().definition()).queries(run.kind(), first)) {
                reads.add(readers.run(query.sql()));
                entries += query.entries();
            }
            entriesAhead.addAndGet(entries);
        }
        return new Piece(step, run.changes().size(), entries, reads);
    }

    private TablePages pagesOf(TableDefinition table) throws SQLException {
        TablePages pages = tables.getIfPresent(table);
        if (pages == null) {
            pages = TablePages.read(target.pool(), table);
            tables.put(table, pages);
        }
        return pages;
    }

    private static void await(List<Future<?>> reads) {
        try {
            for (Future<?> read : reads) {
                read.get(LONGEST_WAIT.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (TimeoutException e) {
            reads.forEach(read -> read.cancel(false));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    /** Gives the connections back once no rows have needed them for a while. */
    public void idle() {
        if (readers.areThere() && clock.nanos() - usedNanos > KEPT_WHILE_IDLE.toNanos()) {
            readers.use(false);
        }
    }

    @Override
    public void close() {
        readers.close();
    }
}
