package dev.baton.lab;

import dev.baton.admin.web.Plot;
import dev.baton.admin.web.Plot.Line;
import dev.baton.admin.web.Plot.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The plots of an experiment. They share one time axis, on which the load is shaded. */
record Plots(List<LabResult> results) {
    /** Rates are averaged over this, since a batch commits many transactions at once. */
    private static final double RATE_WINDOW_SECONDS = 1;

    Plot lag() {
        return plot("Lag, in seconds", Plot.Unit.SECONDS, results, each(result -> points(result, Sample::lagSeconds)));
    }

    Plot backlog() {
        return plot(
                "Backlog, in transactions", Plot.Unit.COUNT, results, each(result -> points(result, Sample::backlog)));
    }

    Plot throughput() {
        List<Line> lines =
                each(result -> rate(result, sample -> sample.applied().transactions()));
        LabResult first = results.get(0);
        lines.add(Line.reference(
                results.size() == 1 ? "load" : "load, in the first trial",
                rate(first, sample -> sample.written().transactions())));
        return plot("Transactions applied a second", Plot.Unit.COUNT, results, lines);
    }

    Plot positions(int number) {
        LabResult result = results.get(number);
        Line applied = Line.numbered(
                number, "applied", points(result, sample -> sample.applied().transactions()));
        List<Line> lines = List.of(
                Line.reference(
                        "written", points(result, sample -> sample.written().transactions())),
                new Line(
                        "received",
                        applied.colour(),
                        "1 4",
                        points(result, sample -> sample.received().transactions())),
                applied);
        return plot(result.variant().name(), Plot.Unit.COUNT, List.of(result), lines);
    }

    private Plot plot(String title, Plot.Unit unit, List<LabResult> shown, List<Line> lines) {
        double end = results.stream().mapToDouble(LabResult::seconds).max().orElse(0);
        double loadEnd =
                shown.stream().mapToDouble(LabResult::loadSeconds).max().orElse(0);
        return new Plot(title, unit, 0, end, loadEnd, lines);
    }

    private List<Line> each(Function<LabResult, List<Point>> points) {
        List<Line> lines = new ArrayList<>();
        for (LabResult result : results) {
            lines.add(Line.numbered(lines.size(), result.variant().name(), points.apply(result)));
        }
        return lines;
    }

    private static List<Point> points(LabResult result, ToDoubleFunction<Sample> value) {
        return result.samples().stream()
                .map(sample -> new Point(sample.seconds(), value.applyAsDouble(sample)))
                .toList();
    }

    private static List<Point> rate(LabResult result, ToLongFunction<Sample> count) {
        List<Sample> samples = result.samples();
        List<Point> points = new ArrayList<>();
        int from = 0;
        for (int i = 1; i < samples.size(); i++) {
            Sample now = samples.get(i);
            while (from + 1 < i && samples.get(from + 1).seconds() <= now.seconds() - RATE_WINDOW_SECONDS) {
                from++;
            }
            Sample then = samples.get(from);
            double rate = (count.applyAsLong(now) - count.applyAsLong(then)) / (now.seconds() - then.seconds());
            points.add(new Point(now.seconds(), rate));
        }
        return points;
    }
}
