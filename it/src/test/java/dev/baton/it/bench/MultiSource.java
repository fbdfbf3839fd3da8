package dev.baton.it.bench;

import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Several recorded logs, each from a source with a table of its own, and single timed runs of applying them all. */
final class MultiSource implements AutoCloseable {
    static final int SOURCES = 4;

    /** The transactions of sysbench's {@code oltp_write_only}, on a table that the target can make for itself. */
    private record Share(int number, int rows, int transactions) implements Load {
        @Override
        public String name() {
            return "multi-source-%d-%d-%d".formatted(number, rows, transactions);
        }

        @Override
        public void prepare(Server source) {
            Clients.script(source, """
                    CREATE TABLE sbtest%1$d (id INT PRIMARY KEY, k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL, KEY (k));
                    INSERT INTO sbtest%1$d SELECT n, CRC32(n) %% %2$d, LEFT(SHA2(n, 512), 119), SHA2(-n, 224) FROM %3$s""".formatted(number, rows, Clients.numbers(rows)));
        }

        @Override
        public void run(Server source) {
            int each = Math.max(1, rows / Clients.COUNT);
            Clients.run(source, Clients.COUNT, transactions, (session, step, random) -> {
                // Each client keeps to its own rows, so that none meets a deadlock.
                int[] ids = random.ints(3, 0, each)
                        .map(n -> n * Clients.COUNT + step % Clients.COUNT + 1)
                        .toArray();
                String text = "LEFT(SHA2(" + random.nextLong() + ", 512), 119)";
                session.execute(
                        "BEGIN",
                        "UPDATE sbtest%d SET k = k + 1 WHERE id = %d".formatted(number, ids[0]),
                        "UPDATE sbtest%d SET c = %s WHERE id = %d".formatted(number, text, ids[1]),
                        "DELETE FROM sbtest%d WHERE id = %d".formatted(number, ids[2]),
                        "INSERT INTO sbtest%d VALUES (%d, %d, %s, SHA2(c, 224))"
                                .formatted(number, ids[2], random.nextInt(rows), text),
                        "COMMIT");
            });
        }
    }

    private final Settings settings;
    private final List<Sandbox> processes = new ArrayList<>();
    private final List<Server> sources = new ArrayList<>();
    private final Properties expected = new Properties();
    private final Path start;

    MultiSource(Settings settings) {
        this.settings = settings;
        List<Share> shares = IntStream.rangeClosed(1, SOURCES)
                .mapToObj(number -> new Share(
                        number, Workload.scaled(100_000, settings.scale), Workload.scaled(20_000, settings.scale)))
                .toList();
        List<Recording> recordings =
                shares.stream().map(share -> Recording.of(share, settings.work)).toList();
        start = recordings
                .get(0)
                .startWith("all-tables", server -> shares.stream().skip(1).forEach(share -> share.prepare(server)));
        for (Recording recording : recordings) {
            expected.putAll(recording.after());
            processes.add(Recording.startSource(recording.log()));
            sources.add(Server.of(processes.get(processes.size() - 1)));
        }
    }

    Timing applyWithBaton() throws IOException {
        Path relayDir = processes.get(0).dataDirectory().resolveSibling("baton-relay");
        Folders.delete(relayDir);
        List<String> fetch =
                settings.baton("fetch", "--relay-dir=" + relayDir, "--start=earliest", "--until-caught-up");
        for (int i = 0; i < SOURCES; i++) {
            fetch.add("--source=s" + i + "=" + sources.get(i).url());
        }
        Programs.run(fetch);
        try (Sandbox process = settings.startTarget(start);
                Server target = Server.of(process)) {
            Tables.warm(target);
            List<String> apply =
                    settings.baton("apply", "--target=" + target.url(), "--relay-dir=" + relayDir, "--until-caught-up");
            apply.addAll(settings.batonOptions);
            return verified(Timing.ofCommand(process, apply), target);
        }
    }

    /** Empty if the replica had not finished within the limit. */
    Optional<Timing> applyNatively(int workers, double limitSeconds) {
        try (Sandbox process = settings.startTarget(start);
                Server target = Server.of(process)) {
            target.run("SET GLOBAL replica_parallel_workers = " + workers);
            for (int i = 0; i < SOURCES; i++) {
                fetch(new NativeReplica(target), i);
            }
            Tables.warm(target);
            String all =
                    sources.stream().map(source -> source.position().gtids()).collect(Collectors.joining(","));
            Timing timing = Timing.of(process, () -> {
                long begun = System.nanoTime();
                target.run("START REPLICA SQL_THREAD");
                Await.until(
                        "the native replica has applied every log",
                        Duration.ofDays(1),
                        () -> Timing.secondsSince(begun) > limitSeconds || target.hasExecuted(all));
                return 0;
            });
            return timing.wall() > limitSeconds ? Optional.empty() : Optional.of(verified(timing, target));
        }
    }

    private void fetch(NativeReplica replica, int index) {
        String channel = " FOR CHANNEL 's" + index + "'";
        Position end = sources.get(index).position();
        replica.pointAt(sources.get(index), channel);
        replica.server().run("START REPLICA IO_THREAD" + channel);
        Await.until("the native replica has fetched the log", () -> {
            Map<String, String> status =
                    replica.server().records("SHOW REPLICA STATUS" + channel).get(0);
            return end.isReachedAt(status.get("Source_Log_File"), Long.parseLong(status.get("Read_Source_Log_Pos")));
        });
        replica.server().run("STOP REPLICA IO_THREAD" + channel);
    }

    private Timing verified(Timing timing, Server target) {
        if (!Tables.checksums(target).equals(expected)) {
            throw new IllegalStateException("The run does not count: wrong checksums");
        }
        return timing;
    }

    @Override
    public void close() {
        sources.forEach(Server::close);
    }
}
