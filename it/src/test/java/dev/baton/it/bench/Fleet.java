package dev.baton.it.bench;

import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Many channels in one process, each of which merges a tenant's database into one target. The busy tenant and the
 * one whose lag is measured have a source each. The others share sources in groups, and each reads the log of its whole group.
 */
final class Fleet implements AutoCloseable {
    private static final int CHANNELS = 200;
    private static final int TENANTS_PER_SOURCE = 20;
    private static final int ROWS = 100;
    private static final int BACKLOG_TRANSACTIONS = 4000;
    private static final int PROBES = 30;
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(100);
    private static final Duration SETTLING = Duration.ofSeconds(10);
    private static final Duration IDLE = Duration.ofSeconds(5);
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final String BUSY = "t1";

    private final Settings settings;
    private final int channels;
    private final List<Server> sources;
    private final Sandbox targetProcess;
    private final Server target;
    private final Path config;
    private int probesSent;

    Fleet(Settings settings) {
        this.settings = settings;
        channels = Math.max(3, Workload.scaled(CHANNELS, settings.scale));
        targetProcess = settings.startEmptyTarget();
        target = Server.of(targetProcess);
        config = targetProcess.dataDirectory().resolveSibling("baton.cnf");
        sources = Stream.generate(() -> Sandbox.start(Installation.find(), Sandbox.FAST))
                .limit(sourceNumberOf(channels + 1) + 1)
                .map(Server::of)
                .toList();
        target.run("SET GLOBAL max_connections = " + (200 + 5 * channels));
        sources.forEach(source -> source.run("SET GLOBAL max_connections = " + 20 * TENANTS_PER_SOURCE));
        for (int tenant = 1; tenant <= channels + 1; tenant++) {
            sourceOf(tenant).run("""
                    CREATE DATABASE tenant_%1$d; USE tenant_%1$d;
                    CREATE TABLE orders (id INT PRIMARY KEY, n INT NOT NULL, note VARCHAR(200), KEY (n));
                    INSERT INTO orders SELECT n, n, SHA2(n, 256) FROM %2$s""".formatted(tenant, Clients.numbers(ROWS)));
        }
    }

    private static int sourceNumberOf(int tenant) {
        return tenant <= 2 ? tenant - 1 : 2 + (tenant - 3) / TENANTS_PER_SOURCE;
    }

    private Server sourceOf(int tenant) {
        return sources.get(sourceNumberOf(tenant));
    }

    /** Prints each figure as soon as it is known. */
    static void run(Settings settings) throws IOException {
        try (Fleet fleet = new Fleet(settings)) {
            System.out.printf("%n| %d channels | |%n|---|---|%n", fleet.channels);
            fleet.measure();
        }
    }

    private void measure() throws IOException {
        configure(channels);
        try (BatonProcess baton = start()) {
            time("First start, with the copies", baton, () -> awaitLog(baton, "has finished its copy"));
            target.run("FLUSH STATUS");
            idle(baton);
            time("Reload, no change", baton, this::reload);
            configure(channels + 1);
            time("Reload, add one", baton, this::reload);
            await(baton, "the new tenant is copied", () -> count("TRUE") == (channels + 1) * ROWS);
            configure(channels);
            time("Reload, remove one", baton, this::reload);
            command("reset", "--channel=t" + (channels + 1), "--delete-rows", "--yes");
            show("Lag, all quiet", probe());
            backlog(baton);
            time("`ADD COLUMN` and a row from every tenant", baton, () -> {
                onAll(
                        "ALTER TABLE orders ADD added INT, ALGORITHM = INSTANT; INSERT INTO orders VALUES (0, -1, '', 1)");
                await(baton, "every row has come", () -> count("n = -1") == channels);
            });
            show("Most connections to the target since the copies", status(target, "Max_used_connections"));
            time("`status`", baton, () -> command("status"));
            baton.terminate().assertSuccess();
        }
        onAll("UPDATE orders SET n = -2 WHERE id = 0");
        try (BatonProcess baton = start()) {
            time("Restart", baton, () -> await(baton, "every row has come", () -> count("n = -2") == channels));
            baton.terminate().assertSuccess();
        }
        requireEqualRows();
    }

    private void idle(BatonProcess baton) throws IOException {
        LockSupport.parkNanos(SETTLING.toNanos());
        List<ProcessHandle> processes = List.of(baton.process().toHandle(), targetProcess.process());
        double[] cpu = processes.stream().mapToDouble(Timing::cpuSeconds).toArray();
        long onTarget = status(target, "Questions");
        long onSources = ofSources("Questions");
        long start = System.nanoTime();
        LockSupport.parkNanos(IDLE.toNanos());
        double seconds = Timing.secondsSince(start);
        show(
                "Idle CPU of baton, target",
                IntStream.range(0, cpu.length)
                        .mapToObj(
                                i -> "%.0f%%".formatted(100 * (Timing.cpuSeconds(processes.get(i)) - cpu[i]) / seconds))
                        .collect(Collectors.joining(", ")));
        show(
                "Idle statements a second on target, sources",
                "%.0f, %.0f"
                        .formatted(
                                (status(target, "Questions") - onTarget) / seconds,
                                (ofSources("Questions") - onSources) / seconds));
        // Each server also has the connection that asks.
        show(
                "Idle connections to target, sources",
                (status(target, "Threads_connected") - 1) + ", " + (ofSources("Threads_connected") - sources.size()));
        resources(baton);
    }

    private void resources(BatonProcess baton) throws IOException {
        String pid = Long.toString(baton.process().pid());
        Path proc = Path.of("/proc", pid);
        String status = Files.readString(proc.resolve("status"));
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        long heap = number(Programs.run(List.of(jcmd, pid, "GC.class_histogram")), "Total +\\d+ +(\\d+)");
        show(
                "Threads, open files",
                number(status, "Threads:\\s+(\\d+)") + ", "
                        + Folders.list(proc.resolve("fd"), "*").size());
        show(
                "Live heap, resident memory",
                "%d MB, %d MB".formatted(heap >> 20, number(status, "VmRSS:\\s+(\\d+)") >> 10));
    }

    private void backlog(BatonProcess baton) {
        command("pause", "--channel=" + BUSY);
        try (Session session = sourceOf(1).session()) {
            for (int i = 1; i <= BACKLOG_TRANSACTIONS; i++) {
                session.execute("INSERT INTO tenant_1.orders SELECT %d + n, n, SHA2(n, 512) FROM %s"
                        .formatted(i * ROWS, Clients.numbers(ROWS)));
            }
        }
        command("resume", "--channel=" + BUSY);
        String arrived = "id = " + (BACKLOG_TRANSACTIONS + 1) * ROWS;
        time("A backlog of %d rows in one channel".formatted(BACKLOG_TRANSACTIONS * ROWS), baton, () -> {
            show("Lag of the others beside a backlog", probe(() -> count(arrived) == 0));
        });
    }

    private String probe() {
        int last = probesSent + PROBES;
        return probe(() -> probesSent < last);
    }

    /** Commits single rows in a quiet tenant, and waits for each on the target. */
    private String probe(BooleanSupplier goesOn) {
        List<Double> millis = new ArrayList<>();
        do {
            int id = - ++probesSent;
            sourceOf(2).run("INSERT INTO tenant_2.orders VALUES (" + id + ", 0, '')");
            long start = System.nanoTime();
            while (count("id = " + id) == 0) {
                if (Timing.secondsSince(start) > TIMEOUT.toSeconds()) {
                    throw new AssertionError("A quiet channel has stopped following its source");
                }
                LockSupport.parkNanos(1_000_000);
            }
            millis.add(1000 * Timing.secondsSince(start));
            LockSupport.parkNanos(PROBE_INTERVAL.toNanos());
        } while (goesOn.getAsBoolean());
        Collections.sort(millis);
        return "median %.0f ms, worst of %d %.0f ms"
                .formatted(millis.get(millis.size() / 2), millis.size(), millis.get(millis.size() - 1));
    }

    private void time(String what, BatonProcess baton, Runnable work) {
        long statements = status(target, "Questions");
        Timing timing = Timing.of(targetProcess, () -> {
            double before = Timing.cpuSeconds(baton.process().toHandle());
            work.run();
            return Timing.cpuSeconds(baton.process().toHandle()) - before;
        });
        show(what, timing + ", " + (status(target, "Questions") - statements) + " statements");
    }

    private void configure(int tenants) throws IOException {
        StringBuilder text = new StringBuilder("""
                [baton]
                target = %s
                relay-dir = %s
                route = tenant_%%.orders->shop.orders
                source-column = origin
                """.formatted(target.url(), config.resolveSibling("baton-relay")));
        for (int tenant = 1; tenant <= tenants; tenant++) {
            text.append("[channel.t%1$d]\nsource = %2$s\nreplicate-do-db = tenant_%1$d\n"
                    .formatted(tenant, sourceOf(tenant).url()));
        }
        Files.writeString(config, text);
    }

    private BatonProcess start() {
        String java = "BATON_JAVA_OPTS=-Xmx512m " + String.join(" ", settings.javaOptions);
        List<String> command =
                new ArrayList<>(List.of("env", java, settings.launcher.toString(), "run", "--config=" + config));
        command.addAll(settings.batonOptions);
        return BatonProcess.startCommand(command);
    }

    private void reload() {
        command("reload");
    }

    private void command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(settings.launcher.toString()));
        command.addAll(List.of(arguments));
        command.add("--config=" + config);
        Programs.run(command);
    }

    private void onAll(String script) {
        IntStream.rangeClosed(1, channels)
                .forEach(tenant -> sourceOf(tenant).run("USE tenant_" + tenant + ";" + script));
    }

    private void awaitLog(BatonProcess baton, String ofEachChannel) {
        await(baton, "each channel " + ofEachChannel, () -> baton.log().split(ofEachChannel, -1).length > channels);
    }

    private static void await(BatonProcess baton, String what, BooleanSupplier condition) {
        Await.until(what, TIMEOUT, () -> {
            if (!baton.process().isAlive() || baton.log().contains("ERROR")) {
                throw new AssertionError("baton's log:\n" + baton.log());
            }
            LockSupport.parkNanos(PROBE_INTERVAL.toNanos());
            return condition.getAsBoolean();
        });
    }

    private void requireEqualRows() {
        String sum = "SELECT BIT_XOR(CRC32(CONCAT_WS(',', id, n, note, added, %s))) FROM %s.orders";
        long expected = IntStream.rangeClosed(1, channels)
                .mapToLong(tenant -> Long.parseLong(sourceOf(tenant)
                        .value(sum.formatted("'t%1$d:tenant_%1$d'".formatted(tenant), "tenant_" + tenant))))
                .reduce(0, (one, other) -> one ^ other);
        if (Long.parseLong(target.value(sum.formatted("origin", "shop"))) != expected) {
            throw new IllegalStateException("The run does not count: the checksums differ");
        }
    }

    private int count(String condition) {
        return Integer.parseInt(target.value("SELECT COUNT(*) FROM shop.orders WHERE " + condition));
    }

    private long ofSources(String name) {
        return sources.stream().mapToLong(source -> status(source, name)).sum();
    }

    private static long status(Server server, String name) {
        return Long.parseLong(
                server.records("SHOW GLOBAL STATUS LIKE '" + name + "'").get(0).get("Value"));
    }

    private static long number(String text, String pattern) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    private static void show(String what, Object value) {
        System.out.println("| " + what + " | " + value + " |");
    }

    @Override
    public void close() {
        target.close();
        sources.forEach(Server::close);
    }
}
