package dev.baton.snapshot;

import dev.baton.applier.copy.CopyRecord;
import dev.baton.applier.copy.Mark;
import dev.baton.applier.copy.SchemaMaker;
import dev.baton.applier.copy.SchemaObject;
import dev.baton.applier.copy.TableCopy;
import dev.baton.applier.error.StopException;
import dev.baton.applier.statement.Subjects;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Goes on from the target's record with one round after another, until the copy is whole or something fails. */
final class Rounds implements Closeable {
    /** The channels of a process take turns, so that together they do not use up a server's connections. */
    private static final Semaphore TURNS = new Semaphore(2, true);

    private static final Duration POLL = Duration.ofMillis(100);
    private static final int FRUITLESS_BEFORE_ALL_LOCKS = 4;
    private static final int MOST_FRUITLESS = 10;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    final CopyHost host;
    final CopyOptions options;
    final LiveSource source;
    final CopyMeter meter;
    final Cancellation cancellation;
    final CopyRecord copy;
    final SchemaReader schema;
    final SchemaMaker maker;
    final Snapshots snapshots;
    final LogFollower follower;
    final Set<TableName> everRedefined;

    /** Whether the source has been seen to commit without a pause. */
    boolean busy;

    private final XaWatch xa;
    private final Consumer<String> onOmission;
    private int fewestLeft = Integer.MAX_VALUE;
    private int fruitless;
    private long lastGain = System.nanoTime();

    Rounds(
            CopyHost host,
            CopyOptions options,
            LiveSource source,
            CopyMeter meter,
            Cancellation cancellation,
            Consumer<String> onOmission)
            throws SQLException, IOException {
        this.host = host;
        this.options = options;
        this.source = source;
        this.meter = meter;
        this.cancellation = cancellation;
        this.onOmission = onOmission;
        copy = new CopyRecord(host.destination(), host.owned(), source.nameOrder());
        schema = new SchemaReader(source, onOmission);
        maker = new SchemaMaker(copy, source, onOmission);
        xa = new XaWatch(source);
        snapshots = new Snapshots(source, cancellation, xa);
        everRedefined = new TreeSet<>(source.nameOrder());
        follower = new LogFollower(host, copy, source, cancellation);
    }

    void run() throws SQLException, IOException, InterruptedException {
        maker.createPending();
        if (copy.scope().isFirst()) {
            xa.awaitEarlierOnes(cancellation);
        }
        // The last stretch shows that no DDL came between a snapshot and the reading of its tables.
        for (followToNow(); !copy.scope().isSettled() || !copy.incomplete().isEmpty(); followToNow()) {
            requireGain();
            while (host.rests() || !TURNS.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                cancellation.pause(POLL);
            }
            try {
                new Round(this).run();
            } finally {
                TURNS.release();
            }
            fruitless -= host.isPaused() ? 1 : 0;
        }
        meter.reset(copy.tables().values(), new Inventory(source, copy.scope()).tables());
        copy.finish();
    }

    private void followToNow() throws SQLException, IOException, InterruptedException {
        followTo(source.mark(), new HashSet<>());
    }

    /**
     * Returns whether DDL on the way concerned an object that has yet to be created.
     *
     * @param redefined gets the names in that and all other DDL
     */
    boolean followTo(Mark mark, Set<TableName> redefined) throws SQLException, IOException, InterruptedException {
        boolean outdated = false;
        for (Subjects statement : follower.followTo(mark)) {
            outdated |= !copy.scope().isSettled()
                    && (schema.forget(statement) || copy.scope().isNew(statement));
            if (statement.effect() != Subjects.Effect.TENDS) {
                redefined.addAll(statement.names());
            }
        }
        everRedefined.addAll(redefined);
        return outdated;
    }

    void createObjects(Inventory inventory, List<SchemaObject> objects, Map<TableName, SchemaMaker.Table> tables)
            throws SQLException {
        BlindSpots.of(
                        source,
                        copy.scope(),
                        inventory,
                        host.destination().options().filters())
                .forEach(onOmission);
        maker.take(objects, tables);
    }

    boolean isStuck() {
        return fruitless >= FRUITLESS_BEFORE_ALL_LOCKS;
    }

    private void requireGain() {
        List<TableName> left = copy.incomplete().stream().map(TableCopy::name).toList();
        int count = copy.scope().isSettled() ? left.size() : Integer.MAX_VALUE;
        if (count < fewestLeft) {
            fewestLeft = count;
            fruitless = 0;
            lastGain = System.nanoTime();
        } else if (++fruitless >= MOST_FRUITLESS && System.nanoTime() - lastGain > PATIENCE.toNanos()) {
            throw new StopException(
                    "The copy of " + (left.isEmpty() ? "the schema" : left) + " has started over " + fruitless
                            + " times, because DDL or long transactions on the source keep getting in its way.",
                    "Hold those back until the copy is done, or filter out the tables that they change.");
        }
    }

    @Override
    public void close() throws IOException {
        follower.close();
    }
}
