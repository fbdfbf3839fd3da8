package dev.baton.it.bench;

import dev.baton.it.harness.Background;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.lab.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** The time from a commit on a live source until a reader of the target sees it. */
final class Latency implements AutoCloseable {
    /** Milliseconds. */
    record Percentiles(double p50, double p99) {}

    record Result(Percentiles idle, Percentiles loaded) {}

    private static final Duration PROBE_INTERVAL = Duration.ofMillis(20);
    private static final Duration POLL_INTERVAL = Duration.ofNanos(500_000);
    private static final Duration GIVE_UP = Duration.ofMinutes(10);
    private static final int SECONDS_AT_FULL_SCALE = 20;
    private static final String PROBES = Load.DATABASE + ".probes";

    private final Settings settings;
    private final Sysbench load;
    private final Path relayDir;
    private final Server source;
    private final Server target;
    private final int seconds;
    private int probesSent;

    Latency(Settings settings) {
        this.settings = settings;
        load = Workload.writeOnly(settings.scale);
        seconds = (int) Math.max(2, SECONDS_AT_FULL_SCALE * settings.scale);
        Path data = Recording.of(load, settings.work).start(Workload.Twist.NONE);
        Sandbox sourceProcess = Recording.startSource(data);
        relayDir = sourceProcess.dataDirectory().resolveSibling("baton-relay");
        source = Server.of(sourceProcess);
        target = Server.of(settings.startTarget(data));
        Tables.warm(source);
        Tables.warm(target);
        source.run("CREATE TABLE " + PROBES + " (id INT PRIMARY KEY)");
        Settings.flushDisks();
    }

    Result ofBaton(int rate) {
        List<String> command = settings.baton(
                "run",
                "--source=" + source.url(),
                "--target=" + target.url(),
                "--relay-dir=" + relayDir,
                "--start=earliest");
        command.addAll(settings.batonOptions);
        try (BatonProcess baton = BatonProcess.startCommand(command)) {
            try {
                return measure(rate);
            } catch (AssertionError e) {
                throw new AssertionError("baton's log:\n" + baton.log(), e);
            }
        }
    }

    Result ofNative(int rate, int workers) {
        target.run("SET GLOBAL replica_parallel_workers = " + workers);
        new NativeReplica(target).follow(source, List.of());
        return measure(rate);
    }

    @Override
    public void close() {
        target.close();
        source.close();
    }

    private Result measure(int rate) {
        target.awaitChangesOf(source);
        int warmUp = Math.max(1, seconds / 4);
        // Idle comes first, since after the load the target is busy flushing for a long time.
        probe(warmUp);
        Percentiles idle = probe(seconds);
        CompletableFuture<Void> running = Background.run(() -> load.runAtRate(source, rate, warmUp + seconds));
        probe(warmUp);
        Percentiles loaded = probe(seconds);
        running.join();
        target.awaitChangesOf(source);
        if (!Tables.checksums(target).equals(Tables.checksums(source))) {
            throw new IllegalStateException("The run does not count: the checksums differ");
        }
        return new Result(idle, loaded);
    }

    /** Probes go out by the clock, not after the last has arrived: a stall must count for as long as it lasts. */
    private Percentiles probe(int forSeconds) {
        long[] committed = new long[(int) Duration.ofSeconds(forSeconds).dividedBy(PROBE_INTERVAL)];
        double[] millis = new double[committed.length];
        long start = System.nanoTime();
        try (Session writer = source.session();
                Session reader = target.session()) {
            for (int sent = 0, seen = 0; seen < millis.length; ) {
                long untilNext = start + sent * PROBE_INTERVAL.toNanos() - System.nanoTime();
                if (sent < committed.length && untilNext <= 0) {
                    writer.execute("INSERT INTO " + PROBES + " VALUES (" + (probesSent + sent + 1) + ")");
                    committed[sent++] = System.nanoTime();
                } else {
                    LockSupport.parkNanos(seen < sent ? POLL_INTERVAL.toNanos() : untilNext);
                }
                if (seen < sent) {
                    int visible =
                            Integer.parseInt(reader.value("SELECT IFNULL(MAX(id), 0) FROM " + PROBES)) - probesSent;
                    for (; seen < visible; seen++) {
                        millis[seen] = 1000 * Timing.secondsSince(committed[seen]);
                    }
                }
                if (Timing.secondsSince(start) > forSeconds + GIVE_UP.toSeconds()) {
                    throw new AssertionError("The target has stopped following the source");
                }
            }
        }
        probesSent += committed.length;
        Arrays.sort(millis);
        return new Percentiles(millis[millis.length / 2], millis[millis.length * 99 / 100]);
    }
}
