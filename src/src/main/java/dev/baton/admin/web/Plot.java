package dev.baton.admin.web;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Lines over time, drawn as SVG. In a page it takes whatever width there is, and its text keeps its size.
 *
 * @param from the left edge, in seconds; negative for a plot whose right edge is the present
 * @param shadedUntil the end of a span from the left edge that is marked as the load; {@code from} for none
 */
public record Plot(String title, Unit unit, double from, double to, double shadedUntil, List<Line> lines) {
    /** Told apart by the colour-blind too, on white and on black. */
    private static final List<String> COLOURS =
            List.of("#1f7fd1", "#e0690f", "#0a9e76", "#c465a0", "#b8960c", "#56b4e9", "#d63a4a", "#8468d8");

    private static final String GREY = "#858c96";
    /** The side of the square that lines are drawn in, which the browser stretches. */
    private static final int SIDE = 1000;

    private static final double LEAST_TIME = 0.01;
    private static final int FILE_HEIGHT = 330;
    private static final int LEGEND_ROW = 20;
    private static final int LEGEND_WIDTH = 660;
    /** A generous guess at the width of a letter, since a file has no layout engine. */
    private static final int LETTER_WIDTH = 8;

    /** What the heights of the lines are. */
    public enum Unit {
        /** Seconds, which are written in the unit that suits their range. */
        TIME,
        SECONDS,
        COUNT
    }

    /** A value of NaN leaves a gap in its line. */
    public record Point(double seconds, double value) {}

    /** Its points are in order of time. The dashes are SVG's, and empty for a solid line. */
    public record Line(String name, String colour, String dashes, List<Point> points) {
        /** Lines of one number look alike in every plot. */
        public static Line numbered(int number, String name, List<Point> points) {
            return new Line(name, COLOURS.get(number % COLOURS.size()), number < COLOURS.size() ? "" : "2 3", points);
        }

        /** A line to compare the others with. */
        public static Line reference(String name, List<Point> points) {
            return new Line(name, GREY, "5 4", points);
        }
    }

    /** A figure with its caption and legend, for a page that has the bundled style. */
    public String html() {
        return Templates.render(Plot.class, "figure.html", model());
    }

    /** A picture that stands alone, and so also says what it is of. */
    public String svg(String subject) {
        return Templates.render(Plot.class, "picture.svg", Map.of("subject", subject, "plot", model()));
    }

    private Map<String, Object> model() {
        double max = lines.stream()
                .flatMap(line -> line.points().stream())
                .mapToDouble(Point::value)
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        Axis x = from < 0 ? Axis.ofTime(from, to) : Axis.ofSeconds(from, Math.max(to, from + LEAST_TIME));
        Axis y = switch (unit) {
            case TIME -> Axis.ofTime(0, Math.max(max, LEAST_TIME)).roundedUp();
            case SECONDS -> Axis.ofSeconds(0, Math.max(max, LEAST_TIME)).roundedUp();
            case COUNT -> Axis.ofCount(max).roundedUp();
        };
        List<Map<String, Object>> drawn = new ArrayList<>();
        int left = 0;
        int top = 0;
        for (Line line : lines) {
            int width = 40 + LETTER_WIDTH * line.name().length();
            if (left > 0 && left + width > LEGEND_WIDTH) {
                left = 0;
                top += LEGEND_ROW;
            }
            drawn.add(Map.of("line", line, "path", path(line.points(), x, y), "left", left, "top", top));
            left += width;
        }
        return Map.of(
                "title",
                title,
                "lines",
                drawn,
                "height",
                FILE_HEIGHT + top,
                "shaded",
                shadedUntil > from ? percent(Math.min(1, x.share(shadedUntil))) : "",
                "columns",
                x.marks().stream()
                        .map(mark -> place(mark.share(), from < 0 && mark.share() == 1 ? "now" : mark.label()))
                        .toList(),
                "rows",
                y.marks().stream()
                        .map(mark -> place(1 - mark.share(), mark.label()))
                        .toList());
    }

    private static Map<String, String> place(double share, String label) {
        return Map.of("at", percent(share), "label", label);
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }

    /** Of the points that share a column only the lowest and the highest are drawn, so that no peak is lost. */
    static String path(List<Point> points, Axis x, Axis y) {
        StringBuilder path = new StringBuilder();
        char pen = 'M';
        int next = 0;
        while (next < points.size()) {
            if (Double.isNaN(points.get(next).value())) {
                pen = 'M';
                next++;
                continue;
            }
            long column = column(points.get(next), x);
            int low = next;
            int high = next;
            for (; next < points.size(); next++) {
                Point point = points.get(next);
                if (column(point, x) != column || Double.isNaN(point.value())) {
                    break;
                }
                low = point.value() < points.get(low).value() ? next : low;
                high = point.value() > points.get(high).value() ? next : high;
            }
            for (int index : low == high ? List.of(low) : List.of(Math.min(low, high), Math.max(low, high))) {
                long row = Math.round(SIDE * (1 - y.share(points.get(index).value())));
                path.append(pen).append(column).append(' ').append(row);
                pen = 'L';
            }
        }
        return path.toString();
    }

    private static long column(Point point, Axis x) {
        return Math.round(SIDE * x.share(point.seconds()));
    }
}
