package dev.baton.channel.catalog;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.history.CatalogReading;
import dev.baton.applier.plan.history.PendingDdl;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The source's catalog as a relay folder has it. For one thread. */
public class RelayCatalog implements SourceCatalog {
    private static final Logger LOG = LoggerFactory.getLogger(RelayCatalog.class);

    final RelayLog relay;
    private final Duration timeout;
    private final BooleanSupplier ending;
    private final Clock clock;
    private final CatalogFile latest;

    /** For a look at what the folder holds now. */
    public RelayCatalog(RelayLog relay, Clock clock) {
        this(relay, Duration.ZERO, () -> false, clock);
    }

    /**
     * @param timeout how long to wait for an IO stage to add to the relay log
     * @param ending whether the channel is ending, which cancels a scan
     */
    public RelayCatalog(RelayLog relay, Duration timeout, BooleanSupplier ending, Clock clock) {
        this.ending = ending;
        this.relay = relay;
        this.timeout = timeout;
        this.clock = clock;
        latest = CatalogFile.latest(relay.folder());
    }

    /** Those of the first and the latest reading that a channel's folder has. */
    public static List<CatalogReading> readingsIn(Path folder) {
        return Stream.of(CatalogFile.first(folder), CatalogFile.latest(folder))
                .map(CatalogFile::read)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public @Nullable CatalogReading first() {
        return CatalogFile.first(relay.folder()).read();
    }

    @Override
    public @Nullable CatalogReading latest() {
        return latest.read();
    }

    @Override
    public boolean scan(PendingDdl ddl, Position goal) {
        try (EventLog.Cursor cursor = relay.reader(() -> false).open(ddl.position())) {
            TransactionReader log = new TransactionReader(
                    () -> {
                        requireNotEnding();
                        return cursor.poll();
                    },
                    ddl.position());
            Deadline deadline = new Deadline(clock, timeout);
            while (true) {
                Position received = relay.received();
                // The goal may lie behind the last transaction, among events that the relay log does not keep.
                if (ddl.read(log, goal) || CatalogReading.reaches(received, goal)) {
                    return true;
                } else if (deadline.nanosLeft() <= 0) {
                    return false;
                }
                cursor.await(Duration.ofNanos(Math.max(1, deadline.nanosLeft())));
                deadline = received.equals(relay.received()) ? deadline : new Deadline(clock, timeout);
            }
        } catch (IOException | StopException e) {
            LOG.debug("The applier reports damage in the relay log when it gets there", e);
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    final void requireNotEnding() {
        if (ending.getAsBoolean()) {
            throw new CancellationException();
        }
    }
}
