package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One seeded run: a source with a spare, a target, the bank, and the baton between them. */
final class Rig implements AutoCloseable {
    static final Duration NET_TIMEOUT = Duration.ofSeconds(2);
    static final String RELAY_FILE_SIZE = "4K";
    static final int SPACE_LIMIT = 64 << 10;

    /** A small file system of its own for the relay folders, which may be filled. */
    static final @Nullable String SMALL_DISK = System.getProperty("baton.disk");

    private static final List<String> WRITERS = List.of("--writer=rows", "--writer=sql", "--preserve-gtids");
    private static final List<String> CLEAN_STATUS =
            List.of("Replica_IO_Running: Yes", "Replica_SQL_Running: Yes", "Last_SQL_Errno: 0");
    private static final String STOP = " stopped: ";
    private static final int POLLS_PER_LOG_CHECK = 25;
    private static final int LOG_LINES_SHOWN = 60;

    final Random random;
    final Server target;
    final Bank bank;
    final boolean hasGtids;
    final boolean copies;
    final boolean preservesGtids;
    final boolean hasShards;
    private final Topology servers = Topology.fresh();
    private final List<String> options;
    private final List<Machine> machines = new ArrayList<>();
    private volatile Server source;
    private Server spare;
    private Machine baton;

    /** How much of the present machine's log has been accounted for. */
    private int logMark;

    Rig(long seed) {
        this(seed, Topology::target);
    }

    Rig(long seed, Function<Topology, Server> targetOf) {
        random = new Random(new SplittableRandom(seed).nextLong());
        hasGtids = seed % 4 != 0;
        copies = seed % 3 != 0;
        source = hasGtids ? servers.source() : Server.start(Topology.SOURCE_SERIES, Server.GTIDS_OFF);
        spare = servers.nativeReplica().server();
        String writer = WRITERS.get((int) (hasGtids ? (seed - 1) % 4 : seed / 4 % 2));
        preservesGtids = writer.equals("--preserve-gtids");
        // A series takes no more writers while baton reads ahead, so it gets the ordinary buffer pool.
        target = preservesGtids ? servers.target() : targetOf.apply(servers);
        hasShards = seed % 5 == 0;
        options = new ArrayList<>(List.of(
                writer,
                copies ? "--start=copy" : "--start=earliest",
                "--copy-threads=2",
                "--copy-chunk-rows=4",
                "--max-relay-log-size=" + RELAY_FILE_SIZE,
                "--relay-log-space-limit=" + SPACE_LIMIT));

        bank = new Bank(() -> source, target, seed);
        if (hasShards) {
            options.add(ShardFaults.ROUTE);
            source.run(ShardFaults.TABLES);
        }
        baton = newMachine();
    }

    Server source() {
        return source;
    }

    Server spare() {
        return spare;
    }

    Machine baton() {
        return baton;
    }

    List<String> options() {
        return options;
    }

    /** Changes an option in the running baton's file, and for those that follow it. */
    void setOption(String name, Object value) {
        options.removeIf(option -> option.startsWith(name + "="));
        options.add(name + "=" + value);
        baton.configure(options, "");
    }

    Machine newMachine() {
        Machine machine = new Machine(source, target, newFolder(), options);
        machines.add(machine);
        return machine;
    }

    Path newFolder() {
        try {
            return SMALL_DISK == null ? servers.newFolder() : Files.createTempDirectory(Path.of(SMALL_DISK), "relay-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void moveTo(Machine successor) {
        baton = successor;
        logMark = 0;
    }

    /** Brings the spare up to the source's present end, by MySQL's own replication. */
    void syncSpare() {
        if (hasGtids) {
            NativeReplica replica = new NativeReplica(spare);
            replica.follow(source, List.of());
            replica.await(source.position());
            spare.run("STOP REPLICA; RESET REPLICA ALL");
        }
    }

    void promoteSpare() {
        Server old = source;
        source = spare;
        spare = old;
    }

    /** Waits until the target has a transfer that the source has yet to commit. */
    void awaitProgress() {
        int goal = Bank.transfersOn(source) + 1;
        await("transfer " + goal + " arrives", () -> bank.arrived() >= goal);
    }

    void awaitCleanStatus() {
        await("the status is clean", () -> CLEAN_STATUS.stream().allMatch(baton.status()::contains));
    }

    void awaitTransfers(int count) {
        int goal = bank.requestTransfers(count);
        await(count + " more transfers are made", () -> bank.made() >= goal);
    }

    /** Waits until all has arrived, and compares. The teller must be at rest. */
    void assertEqual() {
        transfer(1);
        awaitAll();
        assertDumpsEqual();
    }

    void assertDumpsEqual() {
        withoutShards(target.dump()).assertEqualTo(withoutShards(source.dump()), "The target differs from the source");
        if (hasShards) {
            ShardFaults.awaitMerged(this);
        }
    }

    private static Dump withoutShards(Dump dump) {
        dump.sections().keySet().removeIf(title -> title.contains("bank.notes"));
        return dump;
    }

    /** In the teller's place. */
    void transfer(int count) {
        try (Session session = source.session()) {
            for (int i = 0; i < count; i++) {
                bank.transfer(session);
            }
        }
    }

    void awaitAll() {
        await("all transfers arrive", () -> bank.arrived() == bank.made());
    }

    /** Waits for a condition, and fails as soon as baton stops or the reader sees a wrong state. */
    void await(String what, BooleanSupplier condition) {
        AtomicInteger polls = new AtomicInteger();
        Await.until(what, () -> {
            bank.arrived();
            if (condition.getAsBoolean()) {
                return true;
            }
            if (polls.getAndIncrement() % POLLS_PER_LOG_CHECK == 0 && (newLog().contains(STOP) || baton.hasExited())) {
                throw new AssertionError("baton has stopped, before " + what);
            }
            return false;
        });
    }

    <T> T await(String what, CompletableFuture<T> future) {
        await(what, future::isDone);
        return future.join();
    }

    /** What baton has logged since the present fault began. */
    String newLog() {
        return baton.log().substring(logMark);
    }

    void markLog() {
        String log = baton.log();
        assertThat(log.substring(logMark)).doesNotContain(STOP, "\tat ");
        logMark = log.length();
    }

    void awaitLog(String text) {
        await("baton logs '" + text + "'", () -> newLog().contains(text));
    }

    /** Waits for a stop that names the cause, and then kills baton. */
    void awaitStop(String causeRegex) {
        awaitStop(causeRegex, baton::kill);
    }

    void awaitStop(String causeRegex, Runnable then) {
        Await.until("baton stops", () -> newLog().contains("Then go on with"));
        then.run();
        String log = newLog();
        assertThat(log.substring(log.indexOf(STOP))).containsPattern(causeRegex).doesNotContain("\tat ");
        logMark = baton.log().length();
    }

    /** Lets a random part of this time pass, so that a fault strikes at varying points. */
    void dawdle(Duration longest) {
        LockSupport.parkNanos(random.nextLong(longest.toNanos()));
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static boolean isConnectionLoss(SqlFailure failure) {
        return failure.getCause() instanceof SQLException cause && TargetErrors.isConnectionLoss(cause);
    }

    String describe() {
        StringBuilder text = new StringBuilder("Options: " + options + (hasGtids ? "" : ", without GTIDs"));
        for (Machine machine : machines.subList(Math.max(0, machines.size() - 2), machines.size())) {
            List<String> lines = machine.log().lines().toList();
            text.append("\n").append(machine.folder()).append(":\n");
            text.append(String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size())));
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        try (bank) {
            for (Machine machine : machines) {
                machine.close();
            }
        } finally {
            if (!hasGtids) {
                source.close();
            }
        }
    }
}
