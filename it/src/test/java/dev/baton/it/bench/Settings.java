package dev.baton.it.bench;

import dev.baton.lab.sandbox.Cache;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The benchmark's options, and the two things they shape: the target server and baton's command line. */
final class Settings {
    @Option(names = "--runs", description = "Runs to take the median of")
    int runs = 3;

    @Option(names = "--workers", split = ",", description = "Worker counts to try on the native replica")
    List<Integer> workers = new ArrayList<>(List.of(4, 16, 64));

    @Option(names = "--scale", description = "Multiplies the rows and transactions of every workload")
    double scale = 1;

    @Option(names = "--no-native", description = "Time baton only")
    boolean noNative;

    @Option(
            names = "--reuse-native",
            description = "Take the native replica's time from the last call that measured it")
    boolean reuseNative;

    @Option(names = "--statements", description = "Show the count and time of each kind of statement that baton sends")
    boolean statements;

    @Option(names = "--native-limit", paramLabel = "SECONDS", description = "Give up on a native run after this long")
    double nativeLimit = 900;

    @Option(
            names = "--rate",
            description = "Transactions a second under latency; 0 is half the native replica's top rate")
    int rate;

    @Option(names = "--page-delay", paramLabel = "MS", description = "What each page read waits in the cold workloads")
    double pageDelay = 1;

    @Option(
            names = "--round-trip",
            paramLabel = "MS",
            description = "What each round trip takes longer in the distant workload")
    int roundTrip = 2;

    @Option(names = "--record-only", description = "Record the workloads for later runs, and time nothing")
    boolean recordOnly;

    @Option(names = "--baton-option", description = "One more option for baton apply or run")
    List<String> batonOptions = new ArrayList<>();

    @Option(names = "--java-option", description = "One more option for baton's JVM, such as a profiler's")
    List<String> javaOptions = new ArrayList<>();

    @Option(names = "--server-option", description = "One more option for the target's mysqld")
    List<String> serverOptions = new ArrayList<>();

    @Option(names = "--work", description = "Where recorded workloads are kept between runs")
    Path work = Cache.ofUser().root().resolve("bench");

    @Option(names = "--launcher", description = "The baton launcher to time")
    Path launcher = Path.of(System.getProperty("baton.launcher", "./baton"));

    /** A durable server with its binary log on, and room to keep all its data in memory. */
    Sandbox startTarget(Path data) {
        return Sandbox.start(Installation.find(), targetOptions(List.of()), data);
    }

    Sandbox startEmptyTarget() {
        return Sandbox.start(Installation.find(), targetOptions(List.of()));
    }

    /** A target with a small buffer pool, which starts empty, and on a {@link SlowDisk}. */
    Sandbox startColdTarget(Path data, long poolBytes) {
        List<String> pool = List.of(
                "--innodb-buffer-pool-size=" + poolBytes,
                "--innodb-buffer-pool-chunk-size=1M",
                "--innodb-buffer-pool-load-at-startup=0");
        return Sandbox.start(Installation.find(), targetOptions(pool), data, SlowDisk.environment(work));
    }

    private List<String> targetOptions(List<String> more) {
        List<String> options = new ArrayList<>(List.of(
                "--innodb-flush-log-at-trx-commit=1",
                "--sync-binlog=1",
                "--innodb-buffer-pool-size=2G",
                "--innodb-redo-log-capacity=1G",
                "--replica-preserve-commit-order=ON"));
        options.addAll(more);
        options.addAll(serverOptions);
        return options;
    }

    List<String> baton(String... arguments) {
        String java = "BATON_JAVA_OPTS=-Xmx256m " + String.join(" ", javaOptions);
        List<String> command = new ArrayList<>(List.of("env", java, launcher.toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Otherwise a timed run's first fsync would pay for the files that were copied for it. */
    static void flushDisks() {
        Programs.run(List.of("sync"));
    }
}
