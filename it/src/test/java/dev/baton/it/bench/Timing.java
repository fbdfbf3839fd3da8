package dev.baton.it.bench;

import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.regex.Pattern;

/** One timed run, in seconds. */
record Timing(double wall, double batonCpu, double serverCpu) {
    private static final Pattern MINUTES_AND_SECONDS = Pattern.compile("(\\d+)m([\\d.,]+)s");

    /** @param work returns the CPU seconds that baton used for it */
    static Timing of(Sandbox server, DoubleSupplier work) {
        Settings.flushDisks();
        double cpuBefore = cpuSeconds(server.process());
        long start = System.nanoTime();
        double batonCpu = work.getAsDouble();
        return new Timing(secondsSince(start), batonCpu, cpuSeconds(server.process()) - cpuBefore);
    }

    /** Times a whole process. Java cannot read the CPU time of one that has ended, but the shell can. */
    static Timing ofCommand(Sandbox server, List<String> command) {
        List<String> timed = new ArrayList<>(List.of("sh", "-c", "\"$@\" && times", "sh"));
        timed.addAll(command);
        return of(server, () -> {
            String output = Programs.run(timed).strip();
            return MINUTES_AND_SECONDS
                    .matcher(output.substring(output.lastIndexOf('\n')))
                    .results()
                    .mapToDouble(time -> 60 * Double.parseDouble(time.group(1))
                            + Double.parseDouble(time.group(2).replace(',', '.')))
                    .sum();
        });
    }

    /** The middle run by wall time; of two, the slower. */
    static Timing median(List<Timing> runs) {
        return runs.stream().sorted(Comparator.comparing(Timing::wall)).toList().get(runs.size() / 2);
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
    }

    @Override
    public String toString() {
        return "%.2f s (CPU: baton %.2f, server %.2f)".formatted(wall, batonCpu, serverCpu);
    }
}
