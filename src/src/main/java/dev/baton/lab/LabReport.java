package dev.baton.lab;

import dev.baton.admin.web.Plot;
import dev.baton.admin.web.Templates;
import dev.baton.applier.support.Printable;
import dev.baton.text.Figures;
import dev.baton.text.TextTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The results of an experiment: for the terminal, as JSON, and as files. */
public record LabReport(Scenario scenario, List<LabResult> results, boolean onThrowawayServers, Instant ended) {
    public static final String PAGE = "report.html";
    public static final List<String> FILES = List.of(PAGE, "samples.csv", "lag.svg", "backlog.svg");

    private static final List<String> HEADINGS =
            List.of("Setting", "Peak lag", "Peak backlog", "Time to catch up", "Applied", "Load took");

    public boolean allCaughtUp() {
        return results.stream().allMatch(result -> result.failure() == null);
    }

    public void write(Path folder) throws IOException {
        Plots plots = new Plots(results);
        Files.writeString(folder.resolve(PAGE), page(plots));
        try (BufferedWriter csv = Files.newBufferedWriter(folder.resolve("samples.csv"))) {
            Csv.write(results, csv);
        }
        Files.writeString(folder.resolve("lag.svg"), plots.lag().svg(scenario.title()));
        Files.writeString(folder.resolve("backlog.svg"), plots.backlog().svg(scenario.title()));
    }

    public void print(PrintWriter out) {
        TextTable table = new TextTable(HEADINGS.toArray(String[]::new));
        results.forEach(result -> table.add(cells(result).toArray()));
        table.print(out, "");
        out.println("\n" + legend());
        warnings().forEach(warning -> out.println("\n" + Printable.lines(warning)));
    }

    /** The results, for programs. */
    public record Summary(String title, String load, String report, List<Outcome> results) {}

    /** One variant's part of the summary. */
    public record Outcome(
            String setting,
            long peakLagMs,
            long peakBacklog,
            @Nullable Long catchUpMs,
            long applied,
            long loadMs,
            long loadLateMs,
            boolean loadKeptItsRate,
            @Nullable String failure) {}

    public Summary summary(Path folder) {
        return new Summary(
                scenario.title(),
                scenario.load().description(),
                folder.resolve(PAGE).toString(),
                results.stream().map(this::outcome).toList());
    }

    private Outcome outcome(LabResult result) {
        OptionalDouble catchUp = result.catchUpSeconds();
        return new Outcome(
                result.variant().name(),
                Math.round(result.peakLagSeconds() * 1000),
                result.peakBacklog(),
                catchUp.isPresent() ? Math.round(catchUp.getAsDouble() * 1000) : null,
                result.applied(),
                Math.round(result.loadSeconds() * 1000),
                Math.round(result.loadLateSeconds() * 1000),
                result.loadKeptItsRate(scenario.load()),
                result.failure());
    }

    private static List<String> cells(LabResult result) {
        if (result.samples().isEmpty()) {
            return List.of(result.variant().name(), "-", "-", "-", "-", "-");
        }
        OptionalDouble catchUp = result.catchUpSeconds();
        return List.of(
                result.variant().name(),
                seconds(result.peakLagSeconds()),
                Figures.count(result.peakBacklog()),
                catchUp.isPresent() ? seconds(catchUp.getAsDouble()) : "never",
                Figures.count(result.applied()),
                seconds(result.loadSeconds()));
    }

    /** One unit for all, so that a column can be compared at a glance. */
    private static String seconds(double seconds) {
        return String.format(Locale.ROOT, "%,.2f s", seconds);
    }

    private String legend() {
        return "Backlog and applied count transactions. The time to catch up runs from the load's last commit until all is applied."
                + (allCaughtUp()
                        ? ""
                        : " \"never\" means that the replica stopped, or was still behind when catch-up-limit had passed.");
    }

    private List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (LabResult result : results) {
            String name = result.variant().name();
            if (!result.loadKeptItsRate(scenario.load())) {
                warnings.add(("%s: the load could not reach its rate. It fell up to %s behind its schedule, so these"
                                + " figures are for a gentler load. Lower the rate, or use a quieter machine.")
                        .formatted(name, Figures.time(result.loadLateSeconds())));
            }
            if (result.failure() != null) {
                warnings.add(name
                        + (result.samples().isEmpty() ? " could not be measured. " : " did not catch up. ")
                        + result.failure());
            }
        }
        return warnings;
    }

    private String page(Plots plots) {
        List<Map<String, Object>> rows = new ArrayList<>();
        List<String> positions = new ArrayList<>();
        for (LabResult result : results) {
            List<String> cells = cells(result);
            rows.add(Map.of(
                    "line", Plot.Line.numbered(rows.size(), cells.get(0), List.of()),
                    "options", result.variant().options(),
                    "cells",
                            IntStream.range(1, cells.size())
                                    .mapToObj(i -> Map.of("heading", HEADINGS.get(i), "value", cells.get(i)))
                                    .toList()));
            positions.add(plots.positions(positions.size()).html());
        }
        return Templates.render(
                LabReport.class,
                "report.html",
                Map.of(
                        "title",
                        scenario.title(),
                        "load",
                        scenario.load().description(),
                        "headings",
                        HEADINGS,
                        "rows",
                        rows,
                        "legend",
                        legend(),
                        "warnings",
                        warnings(),
                        "plots",
                        List.of(
                                plots.lag().html(),
                                plots.backlog().html(),
                                plots.throughput().html()),
                        "positions",
                        positions,
                        "scenario",
                        scenario.text(),
                        "circumstances",
                        circumstances()));
    }

    private String circumstances() {
        String servers = !onThrowawayServers
                ? "named servers"
                : "throwaway servers with a target that is " + (scenario.durable() ? "durable" : "not durable");
        return "%s, on %s. The lab ran on %d processors (%s), sampled every %s, and ended at %s."
                .formatted(
                        results.get(0).servers(),
                        servers,
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.arch"),
                        Figures.time(scenario.sampleInterval().toMillis() / 1e3),
                        ended.truncatedTo(ChronoUnit.SECONDS));
    }
}
