package dev.baton.it.chaos;

import dev.baton.it.harness.Seeds;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.assertj.core.util.Throwables;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Strikes a running baton with one fault after another. A seed fixes the load and the faults, but not their timing. */
class FaultsIT {
    /** How many faults each seed draws. Without it, each kind strikes once. */
    private static final @Nullable Integer FAULTS = Integer.getInteger("baton.faults");

    private static final int COPY_FAULTS = FAULTS == null ? 2 : Math.min(5, FAULTS - 1);
    private static final Map<String, Integer> SURVIVED = new TreeMap<>();

    /** Its buffer pool is so small that a table can outgrow it. */
    private static Server target;

    private final List<String> history = new ArrayList<>();
    private @Nullable CopyFault firstCopyFault;
    private Path log;

    @BeforeAll
    static void startTarget() {
        target = Server.start(Topology.TARGET_SERIES, List.of("--innodb-buffer-pool-size=" + Depot.BUFFER_POOL));
    }

    static LongStream seeds() {
        return Seeds.range("1");
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingIsLostOrRepeated(long seed) throws IOException {
        run(seed, rig -> FAULTS == null ? Fault.each(rig) : Fault.draw(rig, FAULTS - history.size() - 1));
    }

    @Test
    void aFilePositionIsKeptToo() throws IOException {
        run(12, rig -> List.of(Fault.RELAY_FOLDER_DELETED, Fault.ANOTHER_SERVER));
    }

    @Test
    void aRestoreIntoTheCopyAndAHeldChannelAreSurvived() throws IOException {
        firstCopyFault = CopyFault.TARGET_RESTORED;
        run(2, rig -> List.of(Fault.STANDBY_OF_A_HELD_CHANNEL));
    }

    @Test
    void deferredTransactionsOfAShardAndASeriesOfGtidsAreKept() throws IOException {
        run(15, rig -> List.of(Fault.SHARD_DEFERRED, Fault.GTID_SERIES));
    }

    private void run(long seed, Function<Rig, List<Fault>> faults) throws IOException {
        if (!target.answers()) {
            target.restart();
        }
        target.reset();
        log = Files.createDirectories(Path.of("target", "faults")).resolve("seed-" + seed + ".log");
        Files.deleteIfExists(log);
        long start = System.nanoTime();
        try (Rig rig = new Rig(seed, servers -> target)) {
            try {
                run(rig, faults);
                if (seed % 3 == 2) {
                    strike(rig, "CUTOVER", Commands::cutOver);
                } else {
                    strike(rig, "SOURCE_LOSES_LOG", SourceFaults::loseLog);
                }
                report("Seed " + seed + " survived " + history.size() + " faults in "
                        + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s");
            } catch (AssertionError | RuntimeException | IOException | InterruptedException e) {
                report("Seed " + seed + " failed at fault " + history.size() + ": " + history + "\n"
                        + Throwables.getStackTrace(e) + rig.describe());
                throw new AssertionError("Seed " + seed + " failed after " + history, e);
            }
        }
    }

    private void run(Rig rig, Function<Rig, List<Fault>> faults) throws IOException, InterruptedException {
        rig.baton().start();
        if (rig.copies) {
            strikeCopy(rig);
        }
        rig.await(
                "the bank arrives",
                () -> !rig.target.value("SHOW DATABASES LIKE 'bank'").isEmpty());
        rig.target.awaitValue("SELECT COUNT(*) > 0 FROM bank.accounts", "1");
        rig.bank.startAuditing();
        rig.awaitProgress();
        for (Fault fault : faults.apply(rig)) {
            strike(rig, fault.name(), unused -> {
                String variant = fault.strike().on(rig);
                rig.awaitProgress();
                rig.awaitCleanStatus();
                return variant;
            });
        }
        rig.bank.dismissTeller();
        rig.assertEqual();
    }

    private void strikeCopy(Rig rig) throws IOException, InterruptedException {
        try {
            for (int i = 0; i < COPY_FAULTS; i++) {
                CopyFault fault = i == 0 && firstCopyFault != null ? firstCopyFault : rig.pick(CopyFault.values());
                strike(rig, "COPY: " + fault, fault);
            }
        } catch (CopyFault.CopyEnded e) {
            history.remove(history.size() - 1);
        }
        rig.await("the copy ends", () -> CopyFault.isDone(rig));
    }

    private void strike(Rig rig, String kind, Fault.Strike strike) throws IOException, InterruptedException {
        rig.markLog();
        history.add(kind);
        long start = System.nanoTime();
        String variant = strike.on(rig);
        String name = variant.isEmpty() ? kind : kind + " (" + variant + ")";
        history.set(history.size() - 1, name);
        SURVIVED.merge(name, 1, Integer::sum);
        report("Survived " + name + " in " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " ms");
    }

    /** Each seed also has a file of its own, since a long run is spread over several JVMs. */
    private void report(String text) throws IOException {
        System.out.println(text);
        Files.writeString(log, text + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    @AfterAll
    static void printCounts() {
        target.close();
        SURVIVED.forEach((name, count) -> System.out.printf("%5d %s%n", count, name));
    }
}
