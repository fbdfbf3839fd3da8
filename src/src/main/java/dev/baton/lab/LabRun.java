package dev.baton.lab;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.io.source.LogEnd;
import dev.baton.text.Figures;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the load against one contender, and samples it until it has caught up. */
final class LabRun {
    private static final double START_TIMEOUT_SECONDS = 120;
    private static final double START_POLL_SECONDS = 0.05;
    private static final double WARM_UP_SECONDS = 2;
    private static final double PROGRESS_SECONDS = 5;
    private static final double SHORTEST_WAIT_SECONDS = 0.005;

    /** When the load ended, and the most by which it was late. */
    private record Written(double seconds, double lateSeconds) {}

    private final Scenario scenario;
    private final Scenario.Contender contender;
    private final Connection source;
    private final Consumer<String> progress;
    private final Timeline timeline = new Timeline();
    private final UUID sourceUuid;
    private final String positionQuery;
    private long before;
    private @Nullable Written written;

    private LabRun(Scenario scenario, Scenario.Contender contender, Connection source, Consumer<String> progress)
            throws SQLException {
        this.scenario = scenario;
        this.contender = contender;
        this.source = source;
        this.progress = progress;
        positionQuery = LogEnd.query(FormatDescription.parseVersion(
                Queries.strings(source, "SELECT VERSION()").get(0)));
        sourceUuid =
                UUID.fromString(Queries.strings(source, "SELECT @@server_uuid").get(0));
    }

    static LabResult run(
            Scenario scenario,
            Scenario.Contender contender,
            LabServers bench,
            Lab.Commands commands,
            Consumer<String> progress)
            throws SQLException, IOException, InterruptedException {
        try (Load.Writer writer = scenario.load().prepare(bench);
                Connection source = bench.source().connect()) {
            LabRun trial = new LabRun(scenario, contender, source, progress);
            String servers = "MySQL " + version(bench.source()) + " to MySQL " + version(bench.target());
            try (LabReplica follower = contender instanceof Scenario.Native own
                    ? new NativeLabReplica(own, bench, trial.sourcePosition())
                    : new BatonLabReplica((Scenario.Baton) contender, bench, commands)) {
                awaitStart(follower);
                trial.warmUp(writer, follower);
                return trial.result(servers, trial.measure(writer, follower));
            }
        }
    }

    private static String version(ServerAddress server) throws SQLException {
        try (Connection connection = server.connect()) {
            return Queries.strings(connection, "SELECT VERSION()").get(0).replaceFirst("-.*", "");
        }
    }

    private LabResult result(String servers, @Nullable String failure) {
        List<Sample> samples = timeline.samples();
        Written load = written != null
                ? written
                : new Written(
                        samples.isEmpty() ? 0 : samples.get(samples.size() - 1).seconds(), 0);
        return new LabResult(contender, servers, samples, load.seconds(), load.lateSeconds(), failure);
    }

    private static void awaitStart(LabReplica follower) throws SQLException, IOException, InterruptedException {
        Stopwatch clock = new Stopwatch();
        while (follower.progress() == null) {
            String failure = follower.failure();
            if (failure != null || clock.seconds() > START_TIMEOUT_SECONDS) {
                throw new StopException(
                        "The replica did not start. " + Objects.requireNonNullElse(failure, "It gave no answer."),
                        "None of the load was written.");
            }
            clock.await(clock.seconds() + START_POLL_SECONDS);
        }
    }

    /** A replica's first transaction is slow, which would pass for lag. A delayed one is not waited for. */
    private void warmUp(Load.Writer writer, LabReplica follower)
            throws SQLException, IOException, InterruptedException {
        long cold = sourcePosition().gtids().lastNumberOf(sourceUuid);
        writer.warmUp();
        before = sourcePosition().gtids().lastNumberOf(sourceUuid);
        Stopwatch clock = new Stopwatch();
        while (before > cold && clock.seconds() < WARM_UP_SECONDS) {
            LabReplica.Progress replica = follower.progress();
            if (replica != null && replica.applied().gtids().lastNumberOf(sourceUuid) >= before) {
                return;
            }
            clock.await(clock.seconds() + START_POLL_SECONDS);
        }
    }

    /** Returns why it did not catch up, if so. */
    private @Nullable String measure(Load.Writer writer, LabReplica follower)
            throws SQLException, IOException, InterruptedException {
        Stopwatch clock = new Stopwatch();
        FutureTask<Written> load = new FutureTask<>(() -> {
            double late = writer.write(clock);
            return new Written(clock.seconds(), late);
        });
        new Thread(load, "lab-load").start();
        try {
            return follow(load, follower, clock);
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

    private @Nullable String follow(Future<Written> load, LabReplica follower, Stopwatch clock)
            throws SQLException, IOException, InterruptedException, ExecutionException {
        double limit = scenario.catchUpLimit().toMillis() / 1e3;
        double nextProgress = PROGRESS_SECONDS;
        // Others may go on writing to a named source, so the goal is where its log was when the load ended.
        long goal = -1;
        while (true) {
            written = load.isDone() ? load.get() : null;
            Sample sample = sample(follower, clock);
            goal = written != null && goal < 0 ? sample.written().transactions() : goal;
            if (goal == 0) {
                return "The source logged none of the load under its own UUID, so nothing can be measured.";
            } else if (goal > 0 && sample.applied().transactions() >= goal) {
                return null;
            }
            String failure = follower.failure();
            if (failure != null) {
                return failure;
            } else if (written != null && sample.seconds() > written.seconds() + limit) {
                return "It was still %s transactions behind %s after the load. Raise catch-up-limit to wait longer."
                        .formatted(Figures.count(goal - sample.applied().transactions()), Figures.time(limit));
            } else if (sample.seconds() >= nextProgress) {
                nextProgress += PROGRESS_SECONDS;
                progress.accept(describe(sample));
            }
            awaitNextSample(load, clock);
        }
    }

    /** Right after the load it looks more often, or a quick replica would seem to take a whole interval. */
    private void awaitNextSample(Future<Written> load, Stopwatch clock)
            throws InterruptedException, ExecutionException {
        double interval = scenario.sampleInterval().toNanos() / 1e9;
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
    private Sample sample(LabReplica follower, Stopwatch clock) throws SQLException, IOException {
        LabReplica.Progress replica = follower.progress();
        if (replica == null) {
            throw new StopException("The replica has lost its source or its checkpoint.", "Run the experiment again.");
        }
        double seconds = clock.seconds();
        return timeline.add(seconds, mark(sourcePosition()), mark(replica.received()), mark(replica.applied()));
    }

    private Sample.Mark mark(Position position) {
        long transactions = Math.max(0, position.gtids().lastNumberOf(sourceUuid) - before);
        return new Sample.Mark(transactions, position.file().intern(), position.offset());
    }

    private Position sourcePosition() throws SQLException {
        try (Statement statement = source.createStatement();
                ResultSet status = statement.executeQuery(positionQuery)) {
            if (!status.next()) {
                throw new StopException("The source has no binary log.", "Start it with --log-bin.");
            }
            return NativeLabReplica.position(status, "Executed_Gtid_Set", "File", "Position");
        }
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
