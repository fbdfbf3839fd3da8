package dev.baton.it.bench;

import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs the named workloads and prints Markdown tables. Progress goes to stderr. */
@Command(name = "it/bench", mixinStandardHelpOptions = true, showDefaultValues = true, sortOptions = false)
public final class Bench implements Callable<Integer> {
    /** @param timing empty if no worker count finished within the limit */
    private record NativeResult(int workers, Optional<Timing> timing) {
        static NativeResult read(Path file) throws IOException {
            String[] fields = Files.readString(file).split(" ", -1);
            Timing timing = new Timing(Double.parseDouble(fields[1]), 0, Double.parseDouble(fields[2]));
            return new NativeResult(Integer.parseInt(fields[0]), Optional.of(timing));
        }

        void write(Path file) throws IOException {
            if (timing.isPresent()) {
                Files.writeString(
                        file,
                        workers + " " + timing.get().wall() + " " + timing.get().serverCpu());
            }
        }
    }

    @Parameters(paramLabel = "WORKLOAD", arity = "1..*", description = "Names from docs/testing.md, or all")
    private List<String> names = new ArrayList<>();

    @Mixin
    private Settings settings = new Settings();

    private final Map<Workload.Job, NativeResult> nativeResults = new HashMap<>();
    private final Map<Workload, Timing> batonResults = new HashMap<>();

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    static void progress(String text) {
        System.err.println("bench: " + text);
    }

    @Override
    public Integer call() throws IOException {
        Map<String, Workload> workloads = Workload.all(settings.scale);
        List<String> known = new ArrayList<>(workloads.keySet());
        known.addAll(List.of("fetch", "decode", "latency", "copy", "copy-mysqldump", "multi-source", "fleet"));
        List<String> chosen = names.equals(List.of("all")) ? known : names;
        if (!known.containsAll(chosen) || settings.runs < 1 || settings.scale <= 0) {
            progress("name workloads from " + known + ", and keep --runs and --scale above 0");
            return 2;
        }
        if (chosen.contains("latency") && settings.noNative && settings.rate == 0) {
            progress("latency with --no-native needs a --rate");
            return 2;
        }
        if (settings.recordOnly) {
            chosen.stream()
                    .filter(workloads::containsKey)
                    .forEach(name -> Recording.of(workloads.get(name).job().load(), settings.work));
            return 0;
        }
        Programs.run(settings.baton("--help")); // the launcher's first run may build
        System.out.printf(
                "MySQL %s, %d %s cores, scale %s, median of %d. Times in seconds.%n",
                Installation.find().version(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                settings.scale,
                settings.runs);
        List<String> applied = chosen.stream().filter(workloads::containsKey).toList();
        if (!applied.isEmpty()) {
            header(
                    "Workload",
                    "baton",
                    "Native",
                    "Workers",
                    "Ratio",
                    "baton's CPU",
                    "Server's CPU, baton",
                    "Server's CPU, native");
        }
        for (String name : applied) {
            apply(name, workloads.get(name));
        }
        Workload.Job writeOnly = workloads.get("write-only").job();
        if (chosen.contains("fetch")) {
            fetch(writeOnly);
        }
        if (chosen.contains("decode")) {
            decode(Recording.of(writeOnly.load(), settings.work));
        }
        if (chosen.contains("latency")) {
            latency(writeOnly);
        }
        if (chosen.contains("multi-source")) {
            multiSource();
        }
        if (chosen.contains("fleet")) {
            Fleet.run(settings);
        }
        if (chosen.contains("copy")) {
            copy(writeOnly, "mydumper and myloader", copy -> copy::withMydumper);
        }
        if (chosen.contains("copy-mysqldump")) {
            copy(writeOnly, "mysqldump into mysql", copy -> copy::withDump);
        }
        return 0;
    }

    private void apply(String name, Workload workload) throws IOException {
        Timing baton = timeBaton(name, workload);
        String wall = "-";
        String workers = "-";
        String ratio = "-";
        String cpu = "-";
        if (workload.distant()) {
            double local = timeBaton(name + ", without the delay", Workload.of(workload.job()))
                    .wall();
            ratio = "%+.0f%% on %.2f locally".formatted(100 * (baton.wall() / local - 1), local);
        } else if (!settings.noNative) {
            NativeResult result = timeNative(workload.job());
            double seconds = result.timing().map(Timing::wall).orElse(settings.nativeLimit);
            String bound = result.timing().isPresent() ? "" : "over ";
            wall = bound + number(seconds);
            ratio = bound + number(seconds / baton.wall()) + "x";
            workers = result.timing().isPresent() ? Integer.toString(result.workers()) : "-";
            cpu = result.timing().map(timing -> number(timing.serverCpu())).orElse("-");
        }
        String label = workload.job().twist() == Workload.Twist.COLD ? name + ", " + settings.pageDelay + " ms" : name;
        row(
                label,
                number(baton.wall()),
                wall,
                workers,
                ratio,
                number(baton.batonCpu()),
                number(baton.serverCpu()),
                cpu);
    }

    private Timing timeBaton(String name, Workload workload) throws IOException {
        if (!batonResults.containsKey(workload)) {
            try (Backlog backlog = new Backlog(workload.job(), settings)) {
                batonResults.put(
                        workload, median(name + ", baton", new ArrayList<>(), () -> backlog.applyWithBaton(workload)));
            }
        }
        return batonResults.get(workload);
    }

    private NativeResult timeNative(Workload.Job job) throws IOException {
        if (!nativeResults.containsKey(job)) {
            String delay = job.twist() == Workload.Twist.COLD ? "-" + settings.pageDelay : "";
            Path kept = Recording.of(job.load(), settings.work).folder().resolve("native-" + job.twist() + delay);
            if (settings.reuseNative && Files.exists(kept)) {
                progress("the native time is that of " + Files.getLastModifiedTime(kept));
                nativeResults.put(job, NativeResult.read(kept));
            } else {
                try (Backlog backlog = new Backlog(job, settings)) {
                    nativeResults.put(job, bestOf(backlog::applyNatively));
                }
                nativeResults.get(job).write(kept);
            }
        }
        return nativeResults.get(job);
    }

    private interface NativeTrial {
        Optional<Timing> run(int workers, double limitSeconds);
    }

    /** The most workers go first: they tend to win, and the best time so far cuts the other trials short. */
    private NativeResult bestOf(NativeTrial replica) throws IOException {
        List<Integer> counts =
                settings.workers.stream().sorted(Comparator.reverseOrder()).toList();
        NativeResult best = new NativeResult(counts.get(0), Optional.empty());
        for (int workers : counts) {
            Optional<Timing> trial =
                    replica.run(workers, best.timing().map(Timing::wall).orElse(settings.nativeLimit));
            progress("native, " + workers + " workers: "
                    + trial.map(Timing::toString).orElse("abandoned"));
            best = trial.isPresent() ? new NativeResult(workers, trial) : best;
        }
        if (best.timing().isPresent()) {
            int workers = best.workers();
            Timing median = median(
                    "native, " + workers + " workers",
                    new ArrayList<>(List.of(best.timing().get())),
                    () -> replica.run(workers, Double.MAX_VALUE).orElseThrow());
            best = new NativeResult(workers, Optional.of(median));
        }
        return best;
    }

    private void fetch(Workload.Job job) throws IOException {
        try (Backlog backlog = new Backlog(job, settings)) {
            double megabytes = backlog.bytes() / 1e6;
            header("Fetching %.0f MB".formatted(megabytes), "Seconds", "MB/s");
            double baton = median("fetch, baton", new ArrayList<>(), backlog::fetchWithBaton)
                    .wall();
            row("baton", number(baton), number(megabytes / baton));
            if (!settings.noNative) {
                double mysql = median("fetch, native", new ArrayList<>(), backlog::fetchNatively)
                        .wall();
                row("native", number(mysql), number(megabytes / mysql));
            }
        }
    }

    private void multiSource() throws IOException {
        try (MultiSource sources = new MultiSource(settings)) {
            header(MultiSource.SOURCES + " sources", "Seconds", "baton's CPU", "Server's CPU", "Ratio");
            Timing baton = median("multi-source, baton", new ArrayList<>(), sources::applyWithBaton);
            NativeResult best =
                    settings.noNative ? new NativeResult(0, Optional.empty()) : bestOf(sources::applyNatively);
            row(
                    "baton",
                    number(baton.wall()),
                    number(baton.batonCpu()),
                    number(baton.serverCpu()),
                    best.timing()
                            .map(timing -> number(timing.wall() / baton.wall()) + "x")
                            .orElse("-"));
            best.timing()
                    .ifPresent(timing -> row(
                            "native, " + best.workers() + " workers a channel",
                            number(timing.wall()),
                            "-",
                            number(timing.serverCpu()),
                            "-"));
        }
    }

    private void copy(Workload.Job job, String other, Function<FirstCopy, Trial> withOther) throws IOException {
        try (FirstCopy copy = new FirstCopy(Recording.of(job.load(), settings.work), settings)) {
            header("First copy", "Seconds", "Clients' CPU", "Target's CPU", "Ratio");
            Timing baton = median("copy, baton", new ArrayList<>(), copy::withBaton);
            Timing dump = settings.noNative ? null : median("copy, " + other, new ArrayList<>(), withOther.apply(copy));
            row(
                    "baton",
                    number(baton.wall()),
                    number(baton.batonCpu()),
                    number(baton.serverCpu()),
                    dump == null ? "-" : number(dump.wall() / baton.wall()) + "x");
            if (dump != null) {
                row(other, number(dump.wall()), number(dump.batonCpu()), number(dump.serverCpu()), "-");
            }
        }
    }

    private void decode(Recording recording) throws IOException {
        double megabytes = recording.logBytes() / 1e6;
        double seconds = median("decode", new ArrayList<>(), new Decoding(recording.logFiles())::run)
                .wall();
        header("Decoding %.0f MB".formatted(megabytes), "Seconds", "MB/s");
        row("baton", number(seconds), number(megabytes / seconds));
    }

    private void latency(Workload.Job job) throws IOException {
        int rate = settings.rate;
        int workers = settings.workers.get(0);
        if (rate == 0) {
            NativeResult top = timeNative(job);
            double seconds = top.timing().map(Timing::wall).orElse(settings.nativeLimit);
            rate = (int) Math.ceil(Workload.writeOnly(settings.scale).transactions() / seconds / 2);
            workers = top.workers();
        }
        header("Latency in ms", "Idle, p50", "Idle, p99", rate + " a second, p50", rate + " a second, p99");
        try (Latency servers = new Latency(settings)) {
            row("baton", servers.ofBaton(rate));
        }
        if (!settings.noNative) {
            try (Latency servers = new Latency(settings)) {
                row("native, " + workers + " workers", servers.ofNative(rate, workers));
            }
        }
    }

    private interface Trial {
        Timing run() throws IOException;
    }

    private Timing median(String what, List<Timing> runs, Trial trial) throws IOException {
        while (runs.size() < settings.runs) {
            Timing timing = trial.run();
            progress(what + ": " + timing);
            runs.add(timing);
        }
        return Timing.median(runs);
    }

    private static void header(String... titles) {
        System.out.println();
        row(titles);
        System.out.println("|---".repeat(titles.length) + "|");
    }

    private static void row(String name, Latency.Result result) {
        row(
                name,
                number(result.idle().p50()),
                number(result.idle().p99()),
                number(result.loaded().p50()),
                number(result.loaded().p99()));
    }

    private static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    private static String number(double value) {
        return "%.2f".formatted(value);
    }
}
