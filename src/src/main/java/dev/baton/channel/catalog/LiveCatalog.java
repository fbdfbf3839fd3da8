package dev.baton.channel.catalog;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.history.CatalogReading;
import dev.baton.applier.plan.history.PendingDdl;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.StoredObjects;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Threads;
import dev.baton.filters.TableName;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.PastLog;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The source's catalog for a process that fetches. It keeps a reading of all tables in the relay folder, and reads single
 * tables for an SQL stage of the same process. It connects only while the IO stage is connected.
 */
public final class LiveCatalog extends RelayCatalog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveCatalog.class);
    private static final Set<String> NEVER_REPLICATED = Set.of("performance_schema", Target.SCHEMA);
    private static final Duration RELAY_PATIENCE = Duration.ofMillis(100);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

    /** How often an SQL stage in another process gets a new reading, at most. */
    private static final Duration REFRESH = Duration.ofMinutes(1);

    /** Reading again and checking take no more than one part in so many of the time, but for a first burst. */
    private static final int WORK_PER_READING = 20;

    private static final Duration BURST = Duration.ofSeconds(20);

    private final ServerAddress source;
    private final Predicate<TableName> wanted;
    private final boolean refreshes;
    private final BooleanSupplier connected;
    private final Clock clock;
    private final CountDownLatch closed = new CountDownLatch(1);
    private @Nullable CatalogConnection connection;
    private boolean usedLately;
    private long nextCheck;
    private long nextReading;
    private long nextObjects;
    private @Nullable Position readAt;
    private boolean hasFirst;
    private boolean warned;

    /** @param options null if another process applies, whose filters are not known */
    public LiveCatalog(
            ServerAddress source,
            RelayLog relay,
            @Nullable ApplierOptions options,
            BooleanSupplier connected,
            BooleanSupplier ending,
            Clock clock) {
        super(relay, RELAY_PATIENCE, ending, clock);
        this.source = source;
        refreshes = options == null;
        wanted = options == null ? table -> !NEVER_REPLICATED.contains(table.database()) : replicatedBy(options);
        this.connected = connected;
        this.clock = clock;
        nextReading = clock.nanos();
        nextObjects = nextReading;
        nextCheck = nextReading - BURST.toNanos();
    }

    /** Whether the target heeds case is not known here. */
    private static Predicate<TableName> replicatedBy(ApplierOptions options) {
        TableFilter exact = TablePlanning.filterOf(options, false);
        TableFilter folding = TablePlanning.filterOf(options, true);
        return table -> exact.decide(table).applies() || folding.decide(table).applies();
    }

    /**
     * Comes before the first transaction is fetched, so that no SQL stage meets one without a reading.
     *
     * @param isNew whether the relay log has only just been started
     */
    public synchronized void start(boolean isNew) {
        hasFirst = !isNew && CatalogFile.first(relay.folder()).exists();
        tick();
        Threads.startDaemon(relay.folder().getFileName() + "-catalog", this::tickUntilClosed);
    }

    private void tickUntilClosed() {
        try {
            while (!closed.await(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                tick();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void tick() {
        if (closed.getCount() > 0
                && connected.getAsBoolean()
                && clock.nanos() - nextReading >= 0
                && (readAt == null || (refreshes && !readAt.equals(relay.received())))) {
            readAll();
        }
        if (!usedLately) {
            disconnect();
        }
        usedLately = false;
    }

    private void readAll() {
        long start = clock.nanos();
        Position received = relay.received();
        CatalogReading reading = ask(reader -> reader.read(wanted));
        nextReading = clock.nanos() + AFTER_FAILURE.toNanos();
        if (reading != null && write(reading, !hasFirst)) {
            hasFirst = true;
            readAt = received;
            nextReading = clock.nanos() + Math.max(REFRESH.toNanos(), WORK_PER_READING * (clock.nanos() - start));
        }
    }

    private boolean write(CatalogReading reading, boolean isFirst) {
        try {
            if (isFirst) {
                CatalogFile.first(relay.folder()).write(reading);
            }
            CatalogFile.latest(relay.folder()).write(reading);
            return true;
        } catch (IOException e) {
            warn(e.toString());
            return false;
        }
    }

    @Override
    public synchronized @Nullable CatalogReading read(TableName table, boolean needed) {
        long start = clock.nanos();
        if (!connected.getAsBoolean() || (!needed && start - nextCheck < 0)) {
            return null;
        }
        usedLately = true;
        CatalogReading reading = ask(reader -> reader.read(table));
        long end = clock.nanos();
        nextCheck = reading == null
                ? end + AFTER_FAILURE.toNanos()
                : Math.max(nextCheck - end, -BURST.toNanos()) + end + WORK_PER_READING * (end - start);
        return reading;
    }

    /** Also once the IO stage has ended, since no reading holds these. */
    @Override
    public synchronized @Nullable StoredObjects objectsOf(String database) {
        if (clock.nanos() - nextObjects < 0) {
            return null;
        }
        usedLately = true;
        StoredObjects objects = use(open -> open.objectsOf(database));
        nextObjects = clock.nanos() + (objects == null ? AFTER_FAILURE.toNanos() : 0);
        return objects;
    }

    @Override
    public synchronized boolean hasNativeForeignKeys() {
        usedLately = true;
        return Boolean.TRUE.equals(use(CatalogConnection::hasNativeForeignKeys));
    }

    private @Nullable CatalogReading ask(CatalogConnection.Query query) {
        return use(open -> open.read(query));
    }

    @FunctionalInterface
    private interface Question<T> {
        T ask(CatalogConnection open) throws SQLException;
    }

    private <T> @Nullable T use(Question<T> question) {
        try {
            connection = connection == null ? new CatalogConnection(source, relay) : connection;
            T answer = question.ask(connection);
            warned = false;
            return answer;
        } catch (SQLException e) {
            warn(TargetErrors.reason(e));
        } catch (StopException e) {
            warn(e.summary());
        }
        disconnect();
        return null;
    }

    private void warn(String reason) {
        if (!warned) {
            warned = true;
            LOG.warn("The definitions of the tables at {} cannot be read just now: {}.", source, reason);
        }
    }

    /** What the relay log lacks for now is read from the source, and not kept. */
    @Override
    public boolean scan(PendingDdl ddl, Position goal) {
        if (super.scan(ddl, goal)) {
            return true;
        }
        try {
            PastLog.readFrom(source, ddl.position(), !goal.gtids().isEmpty(), log -> {
                requireNotEnding();
                return ddl.read(log, goal);
            });
            return true;
        } catch (IOException | StopException e) {
            LOG.warn("The log at {} cannot be searched for DDL just now: {}", source, e.getMessage());
            return false;
        }
    }

    /**
     * For a fetch that ends before the log that the reading depends on. It moves the reading back to where the relay log
     * ends, which is as far as an SQL stage without a source can look.
     */
    public synchronized void endAtRelayLog() {
        CatalogReading reading = readAt == null ? null : latest();
        Position received = relay.received();
        if (reading == null || CatalogReading.reaches(received, reading.after())) {
            return;
        }
        PendingDdl ddl = new PendingDdl(received, reading.schema().foldsNames());
        if (scan(ddl, reading.after())) {
            Position end = reading.after().gtids().isEmpty()
                    ? new Position(GtidSet.EMPTY, received.file(), received.offset())
                    : received;
            CatalogReading first = first();
            write(
                    new CatalogReading(ddl.before(reading.schema(), received), end, end),
                    first != null && first.after().equals(reading.after()));
        }
    }

    private void disconnect() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    @Override
    public void close() {
        closed.countDown();
        synchronized (this) {
            disconnect();
        }
    }
}
