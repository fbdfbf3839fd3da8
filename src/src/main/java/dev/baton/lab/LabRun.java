package dev.baton.lab;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.io.source.LogEnd;
import dev.baton.text.Figures;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Runs the load against one variant, and samples it until it has caught up. */
final class LabRun {
    private static final double START_TIMEOUT_SECONDS = 120;
    private static final double START_POLL_SECONDS = 0.05;
    private static final double WARM_UP_SECONDS = 2;
    private static final double PROGRESS_SECONDS = 5;
    private static final double SHORTEST_WAIT_SECONDS = 0.005;

    /** When the load ended, and the most by which it was late. */
    private record Written(double seconds, double lateSeconds) {}

    private final Lab lab;
    private final Scenario.Variant variant;
    private final Connection source;

    private final Timeline timeline = new Timeline();
    private final UUID sourceUuid;
    private final String positionQuery;
    private long before;
    private @Nullable Written written;

    private LabRun(Lab lab, Scenario.Variant variant, Connection source) throws SQLException {
        this.lab = lab;
        this.variant = variant;
        this.source = source;

        positionQuery = LogEnd.query(FormatDescription.parseVersion(Queries.string(source, "SELECT VERSION()")));
        sourceUuid = UUID.fromString(Queries.string(source, "SELECT @@server_uuid"));
    }

    static LabResult run(Lab lab, Scenario.Variant variant, LabServers servers)
            throws SQLException, IOException, InterruptedException {
        try (Load.Writer writer = lab.scenario().load().prepare(servers);
                Connection source = servers.source.connect()) {
            LabRun trial = new LabRun(lab, variant, source);
            String versions = "MySQL " + version(servers.source) + " to MySQL " + version(servers.target);
            try (LabReplica replica = variant instanceof Scenario.Native own
                    ? new NativeLabReplica(own, servers, trial.sourcePosition())
                    : new BatonLabReplica((Scenario.Baton) variant, servers, lab)) {
                trial.awaitStart(replica);
                trial.warmUp(writer, replica);
                return trial.result(versions, trial.measure(writer, replica));
            }
        }
    }

    private static String version(ServerAddress server) throws SQLException {
        try (Connection connection = server.connect()) {
            return Queries.string(connection, "SELECT VERSION()").replaceFirst("-.*", "");
        }
    }

    private LabResult result(String servers, @Nullable String failure) {
        List<Sample> samples = timeline.samples();
        double end = samples.isEmpty() ? 0 : samples.get(samples.size() - 1).seconds();
        Written load = written != null ? written : new Written(end, 0);
        return new LabResult(variant, servers, samples, load.seconds(), load.lateSeconds(), failure);
    }

    private void awaitStart(LabReplica replica) throws SQLException, IOException, InterruptedException {
        Stopwatch clock = new Stopwatch(lab.clock());
        while (replica.progress() == null) {
            String failure = replica.failure();
            if (failure != null || clock.seconds() > START_TIMEOUT_SECONDS) {
                throw new StopException(
                        "The replica did not start. " + Objects.requireNonNullElse(failure, "It gave no answer."),
                        "None of the load was written.");
            }
            clock.await(clock.seconds() + START_POLL_SECONDS);
        }
    }

    /** A replica's first transaction is slow, which would pass for lag. A delayed one is not waited for. */
    private void warmUp(Load.Writer writer, LabReplica replica) throws SQLException, IOException, InterruptedException {
        long cold = sourcePosition().gtids().lastNumberOf(sourceUuid);
        writer.warmUp();
        before = sourcePosition().gtids().lastNumberOf(sourceUuid);
        Stopwatch clock = new Stopwatch(lab.clock());
        while (before > cold && clock.seconds() < WARM_UP_SECONDS) {
            LabReplica.Progress reached = replica.progress();
            if (reached != null && reached.applied().gtids().lastNumberOf(sourceUuid) >= before) {
                return;
            }
            clock.await(clock.seconds() + START_POLL_SECONDS);
        }
    }

    /** Returns why it did not catch up, if so. */
    private @Nullable String measure(Load.Writer writer, LabReplica replica)
            throws SQLException, IOException, InterruptedException {
        Stopwatch clock = new Stopwatch(lab.clock());
        FutureTask<Written> load = new FutureTask<>(() -> {
            double late = writer.write(clock);
            return new Written(clock.seconds(), late);
        });
        new Thread(load, "lab-load").start();
        try {
            return follow(load, replica, clock);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof StopException stop
                    ? stop
                    : new StopException(
                            "The load failed: " + requireNonNull(e.getCause()).getMessage(),
                            "Check the source, and the free space of its disk.");
        } finally {
            load.cancel(true);
        }
    }

    private @Nullable String follow(Future<Written> load, LabReplica replica, Stopwatch clock)
            throws SQLException, IOException, InterruptedException, ExecutionException {
        double limit = lab.scenario().catchUpLimit().toMillis() / 1e3;
        double nextProgress = PROGRESS_SECONDS;
        // Others may go on writing to a named source, so the goal is where its log was when the load ended.
        long goal = -1;
        while (true) {
            written = load.isDone() ? load.get() : null;
            Sample sample = sample(replica, clock);
            goal = written != null && goal < 0 ? sample.written().transactions() : goal;
            if (goal == 0) {
                return "The source logged none of the load under its own UUID, so nothing can be measured.";
            } else if (goal > 0 && sample.applied().transactions() >= goal) {
                return null;
            }
            String failure = replica.failure();
            if (failure != null) {
                return failure;
            } else if (written != null && sample.seconds() > written.seconds() + limit) {
                return "It was still %s transactions behind %s after the load. Raise catch-up-limit to wait longer."
                        .formatted(Figures.count(goal - sample.applied().transactions()), Figures.time(limit));
            } else if (sample.seconds() >= nextProgress) {
                nextProgress += PROGRESS_SECONDS;
                lab.progress().accept(describe(sample));
            }
            awaitNextSample(load, clock);
        }
    }

    /** Right after the load it looks more often, or a quick replica would seem to take a whole interval. */
    private void awaitNextSample(Future<Written> load, Stopwatch clock)
            throws InterruptedException, ExecutionException {
        double interval = lab.scenario().sampleInterval().toNanos() / 1e9;
        double now = clock.seconds();
        double next = (Math.floor(now / interval) + 1) * interval;
        if (written != null) {
            clock.await(Math.min(next, now + Math.max(SHORTEST_WAIT_SECONDS, (now - written.seconds()) / 4)));
            return;
        }
        try {
            load.get((long) ((next - now) * 1e9), TimeUnit.NANOSECONDS);
        } catch (TimeoutException stillRunning) {
            clock.await(next);
        }
    }

    /** The replica first, so that it never seems to be ahead of its source. */
    private Sample sample(LabReplica replica, Stopwatch clock) throws SQLException, IOException {
        LabReplica.Progress reached = replica.progress();
        if (reached == null) {
            throw new StopException("The replica has lost its source or its checkpoint.", "Run the experiment again.");
        }
        double seconds = clock.seconds();
        return timeline.add(seconds, mark(sourcePosition()), mark(reached.received()), mark(reached.applied()));
    }

    private Sample.Mark mark(Position position) {
        long transactions = Math.max(0, position.gtids().lastNumberOf(sourceUuid) - before);
        return new Sample.Mark(transactions, position.file().intern(), position.offset());
    }

    private Position sourcePosition() throws SQLException {
        Position end = LogEnd.read(new RawQuery(source).run(positionQuery).get(0), true);
        if (end == null) {
            throw new StopException("The source has no binary log.", "Start it with --log-bin.");
        }
        return end;
    }

    private static String describe(Sample sample) {
        return "%4d s: %s written, backlog %s, lag %s"
                .formatted(
                        (long) sample.seconds(),
                        Figures.count(sample.written().transactions()),
                        Figures.count(sample.backlog()),
                        Figures.time(sample.lagSeconds()));
    }
}
