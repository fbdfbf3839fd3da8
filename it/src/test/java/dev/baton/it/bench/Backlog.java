package dev.baton.it.bench;

import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A recorded log, served by an idle source, and single timed runs of fetching or applying it. */
final class Backlog implements AutoCloseable {
    private static final Duration FETCH_TIMEOUT = Duration.ofMinutes(15);
    private static final String STATEMENT_SUMS = "performance_schema.events_statements_summary_by_digest";
    private static final int POLLS_PER_ERROR_CHECK = 100;
    private static final int DATA_PER_COLD_POOL = 6;
    private static final long SMALLEST_POOL_BYTES = 8 << 20;

    private final Workload.Job job;
    private final Settings settings;
    private final Recording recording;
    private final Sandbox sourceProcess;
    private final Server source;
    private final Position end;

    Backlog(Workload.Job job, Settings settings) {
        this.job = job;
        this.settings = settings;
        recording = Recording.of(job.load(), settings.work);
        sourceProcess = Recording.startSource(recording.log());
        source = Server.of(sourceProcess);
        end = source.position();
    }

    long bytes() {
        return recording.logBytes();
    }

    Timing fetchWithBaton() throws IOException {
        Folders.delete(relayDir());
        return Timing.ofCommand(sourceProcess, fetchCommand());
    }

    Timing fetchNatively() {
        try (Server target = Server.of(settings.startTarget(recording.start(job.twist())))) {
            NativeReplica replica = new NativeReplica(target);
            replica.configure(source, List.of());
            return Timing.of(sourceProcess, () -> {
                fetch(replica);
                return 0;
            });
        }
    }

    Timing applyWithBaton(Workload workload) throws IOException {
        fillRelayDir();
        try (Sandbox process = startTarget();
                Server target = Server.of(process);
                DelayingProxy proxy = new DelayingProxy(target.port(), Duration.ofMillis(settings.roundTrip))) {
            String url = workload.distant() ? proxy.url() : target.url();
            List<String> command =
                    settings.baton("apply", "--target=" + url, "--relay-dir=" + relayDir(), "--until-caught-up");
            command.addAll(job.twist().options);
            boolean masked = job.twist() == Workload.Twist.MASKED;
            command.addAll(masked ? maskOptions() : List.of());
            command.addAll(workload.batonOptions());
            command.addAll(settings.batonOptions);
            Timing timing = time(process, target, () -> {
                target.run("TRUNCATE " + STATEMENT_SUMS);
                return Timing.ofCommand(process, command);
            });
            if (settings.statements) {
                showStatements(target);
            }
            if (masked) {
                recording.verifyMasked(target);
            } else {
                recording.verify(job, target);
            }
            return timing;
        }
    }

    private List<String> maskOptions() throws IOException {
        Path key = Files.writeString(settings.work.resolve("mask-key"), "the key of the benchmark");
        String columns = "--mask-column=" + Load.DATABASE + ".%.";
        return List.of("--mask-key-file=" + key, columns + "k:hash", columns + "c:hash", columns + "pad:'-'");
    }

    private static void showStatements(Server target) {
        try (Session session = target.session()) {
            session.column(
                            "SELECT CONCAT(SUM(COUNT_STAR), ' in ', ROUND(SUM(SUM_TIMER_WAIT) / 1e9), ' ms: ', kind) FROM"
                                    + " (SELECT *, LEFT(REGEXP_REPLACE(DIGEST_TEXT, '[0-9]', ''), 100) AS kind FROM "
                                    + STATEMENT_SUMS + ") AS digests GROUP BY kind HAVING SUM(SUM_TIMER_WAIT) > 5e9"
                                    + " ORDER BY SUM(SUM_TIMER_WAIT) DESC")
                    .forEach(Bench::progress);
        }
    }

    /** Empty if the replica had not finished within the limit. */
    Optional<Timing> applyNatively(int workers, double limitSeconds) {
        try (Sandbox process = startTarget();
                Server target = Server.of(process)) {
            NativeReplica replica = new NativeReplica(target);
            target.run("SET GLOBAL replica_parallel_workers = " + workers);
            replica.configure(source, job.twist().options);
            fetch(replica);
            target.run("STOP REPLICA IO_THREAD");
            Timing timing = time(
                    process,
                    target,
                    () -> Timing.of(process, () -> {
                        apply(replica, limitSeconds);
                        return 0;
                    }));
            if (timing.wall() > limitSeconds) {
                return Optional.empty();
            }
            recording.verify(job, target);
            return Optional.of(timing);
        }
    }

    @Override
    public void close() {
        source.close();
    }

    private Sandbox startTarget() {
        Path data = recording.start(job.twist());
        return job.twist() == Workload.Twist.COLD
                ? settings.startColdTarget(
                        data, Math.max(SMALLEST_POOL_BYTES, recording.dataBytes() / DATA_PER_COLD_POOL))
                : settings.startTarget(data);
    }

    private Timing time(Sandbox process, Server target, Supplier<Timing> run) {
        if (job.twist() == Workload.Twist.COLD) {
            return SlowDisk.during(process, settings.pageDelay, run);
        }
        Tables.warm(target);
        return run.get();
    }

    /** Fetches once. Each run gets a copy, since applying purges the relay log. */
    private void fillRelayDir() throws IOException {
        Path fetched = relayDir().resolveSibling("baton-fetched");
        Folders.delete(relayDir());
        if (!Files.exists(fetched)) {
            Programs.run(fetchCommand());
            Files.move(relayDir(), fetched);
        }
        Programs.run(List.of("cp", "-Rp", fetched.toString(), relayDir().toString()));
    }

    private void fetch(NativeReplica replica) {
        replica.server().run("START REPLICA IO_THREAD");
        Await.until("the native replica has fetched the log", FETCH_TIMEOUT, () -> {
            Map<String, String> status = replica.status();
            return end.isReachedAt(status.get("Source_Log_File"), Long.parseLong(status.get("Read_Source_Log_Pos")));
        });
    }

    /** Asks only for the GTIDs, mostly: reading the replica's status takes locks that its applier needs. */
    private void apply(NativeReplica replica, double limitSeconds) {
        long start = System.nanoTime();
        replica.server().run("START REPLICA SQL_THREAD");
        int[] polls = {0};
        Await.until("the native replica has applied the log", Duration.ofDays(1), () -> {
            if (++polls[0] % POLLS_PER_ERROR_CHECK == 0
                    && replica.status().get("Replica_SQL_Running").equals("No")) {
                replica.await(end); // throws, with the reason
            }
            return Timing.secondsSince(start) > limitSeconds || replica.server().hasExecuted(end.gtids());
        });
    }

    private List<String> fetchCommand() {
        return settings.baton(
                "fetch",
                "--source=" + source.url(),
                "--relay-dir=" + relayDir(),
                "--start=earliest",
                "--until-caught-up");
    }

    /** Inside the source's folder, so that it goes when the source does. */
    private Path relayDir() {
        return sourceProcess.dataDirectory().resolveSibling("baton-relay");
    }
}
