package dev.baton.admin.web;

import dev.baton.admin.web.ChannelView.Moment;
import dev.baton.admin.web.Plot.Line;
import dev.baton.admin.web.Plot.Point;
import dev.baton.applier.support.Printable;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StageStatus.LastError;
import dev.baton.channel.status.StatusField;
import dev.baton.copy.source.CopyStatus;
import dev.baton.text.Figures;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the templates show of a channel. A tone is a class of the style sheet. */
record ChannelCard(ChannelView view) {
    private static final int MOST_TABLES = 15;
    private static final double SHORTEST_PLOT_SECONDS = 60;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final String UNKNOWN = "–";

    record Details(
            List<Fact> numbers,
            @Nullable Copy copy,
            List<StageCard> stages,
            List<String> plots,
            List<TableRow> tables,
            String moreTables) {}

    record Copy(String heading, long rows, long estimate, String text) {}

    record StageCard(
            String name,
            String state,
            String tone,
            List<Fact> facts,
            @Nullable ErrorNotice error) {}

    record ErrorNotice(String heading, String tone, String message) {}

    record Fact(String label, String value) {}

    record TableRow(String name, String rate, String applied, String filtered) {}

    String name() {
        return view.name();
    }

    String verdict() {
        Health health = view.health();
        ChannelState state = health.state();
        if (state == null) {
            return "unknown";
        }
        if (health.trouble() == null || health.isAlarming()) {
            return health.verdict();
        }
        return state == ChannelState.RUNNING ? "starting" : state.word();
    }

    String tone() {
        return view.health().isAlarming() ? "bad" : verdict().equals("healthy") ? "good" : "warn";
    }

    /** For the table of all channels. */
    String remark() {
        ChannelStatus status = view.status();
        if (status != null && status.copy() != null && !view.health().isAlarming()) {
            return copy(status, status.copy()).text();
        }
        return Printable.of(Objects.toString(view.health().trouble(), "")
                .lines()
                .findFirst()
                .orElse(""));
    }

    /** What the stages' own boxes do not say. */
    String notice() {
        String trouble = view.health().trouble();
        ChannelStatus status = view.status();
        if (trouble == null) {
            return status == null ? "It takes over when no other baton runs the channel." : "";
        }
        boolean explained = status != null
                && (status.copy() != null
                        || view.stages().stream()
                                .anyMatch(stage -> !status.of(stage).isWell()));
        return explained
                ? ""
                : Printable.lines(trouble.substring(0, 1).toUpperCase(Locale.ROOT) + trouble.substring(1));
    }

    /** A delay is intended, so it is not counted. */
    String lag() {
        ChannelStatus status = view.status();
        return status == null ? UNKNOWN : time(status.lag(), status.lag().beyondDelayMillis());
    }

    String delay() {
        ChannelStatus status = view.status();
        return status == null || status.lag().delayMillis() == 0
                ? ""
                : Figures.time(status.lag().delayMillis() / 1e3);
    }

    String backlog() {
        ChannelStatus status = view.status();
        if (status == null) {
            return UNKNOWN;
        }
        Long waiting = status.backlog().transactions();
        return waiting == null ? Figures.bytes(status.backlog().bytes()) : Figures.count(waiting);
    }

    String transactionRate() {
        return rate(Moment::applied);
    }

    @Nullable
    Details details() {
        ChannelStatus status = view.status();
        if (status == null) {
            return null;
        }
        List<TableRow> tables = view.busiestTables(status).stream()
                .limit(MOST_TABLES)
                .map(table -> new TableRow(
                        Printable.of(table.count().name()),
                        Figures.count(Math.round(table.rowsPerSecond())),
                        Figures.count(table.count().applied()),
                        Figures.count(table.count().filtered())))
                .toList();
        int more = status.tables().size() - tables.size();
        return new Details(
                known(
                        new Fact(delay().isEmpty() ? "Lag" : "Lag beyond the delay", lag()),
                        new Fact("Intended delay", delay()),
                        new Fact("Backlog", backlog()),
                        new Fact("Transactions/s", transactionRate()),
                        new Fact("Rows/s", rate(Moment::rows))),
                status.copy() == null ? null : copy(status, status.copy()),
                List.of(stage(status.io(), ioFacts(status)), stage(status.sql(), sqlFacts(status))),
                plots(status),
                tables,
                more == 0 ? "" : Figures.count(more));
    }

    private static Copy copy(ChannelStatus status, CopyStatus copy) {
        boolean moves = status.sql().state() == ChannelState.COPYING;
        String heading =
                moves ? "First copy" : "First copy, " + status.sql().state().word();
        String text = moves ? copy.toString() : copy.done();
        return new Copy(heading, copy.rows(), Math.max(1, copy.estimatedRows()), text);
    }

    private String rate(ToLongFunction<Moment> count) {
        double rate =
                view.status() == null ? Double.NaN : view.rate(view.history().size() - 1, count);
        return Double.isNaN(rate) ? UNKNOWN : Figures.count(Math.round(rate));
    }

    private static List<Fact> ioFacts(ChannelStatus status) {
        Object space = status.fields().get(StatusField.RELAY_LOG_SPACE);
        return known(
                new Fact("Doing", status.io().detail()),
                new Fact("Source", pair(status, StatusField.SOURCE_HOST, StatusField.SOURCE_PORT)),
                new Fact("Position", pair(status, StatusField.READ_FILE, StatusField.READ_OFFSET)),
                new Fact("Lag", time(status.lag(), status.lag().fetchMillis())),
                new Fact("Relay log", space instanceof Number size ? Figures.bytes(size.longValue()) : ""));
    }

    private static List<Fact> sqlFacts(ChannelStatus status) {
        ChannelStatus.Lag lag = status.lag();
        return known(
                new Fact("Doing", status.sql().detail()),
                new Fact("Target", pair(status, StatusField.TARGET_HOST, StatusField.TARGET_PORT)),
                new Fact("Position", pair(status, StatusField.EXECUTED_FILE, StatusField.EXECUTED_OFFSET)),
                new Fact("Lag", time(lag, lag.applyMillis()) + (lag.delayMillis() > 0 ? ", with the delay" : "")),
                new Fact("Options", text(status, StatusField.SET_BY_OPTIONS)),
                new Fact("baton set", text(status, StatusField.SET_BY_COMMAND)));
    }

    private static List<Fact> known(Fact... facts) {
        return Stream.of(facts).filter(fact -> !fact.value().isEmpty()).toList();
    }

    private StageCard stage(StageStatus stage, List<Fact> facts) {
        boolean expected =
                stage.state() == ChannelState.STARTING || !view.stages().contains(stage.stage());
        String tone =
                stage.isWell() && !stage.state().isWaiting() ? "good" : stage.isWell() || expected ? "warn" : "bad";
        return new StageCard(stage.stage() + " stage", stage.state().word(), tone, facts, error(stage));
    }

    /** Beside a stage that is not well, an earlier error would be taken for the reason. */
    private @Nullable ErrorNotice error(StageStatus stage) {
        LastError now = stage.error();
        LastError earlier = view.lastErrors().get(stage.stage());
        if (now != null) {
            return new ErrorNotice(
                    "Error since " + TIME.format(now.time()), "bad", Printable.lines(now.message() + now.commands()));
        } else if (earlier == null || !stage.isWell()) {
            return null;
        }
        return new ErrorNotice(
                "Last error, now cleared, at " + TIME.format(earlier.time()),
                "warn",
                Printable.of(earlier.firstLine()));
    }

    private List<String> plots(ChannelStatus status) {
        List<Line> lags = new ArrayList<>(List.of(
                Line.numbered(1, "of the relay log", lags(status, ChannelStatus.Lag::fetchMillis)),
                Line.numbered(0, "of the target", lags(status, ChannelStatus.Lag::totalMillis))));
        if (view.history().stream().anyMatch(moment -> moment.lag().delayMillis() > 0)) {
            lags.add(Line.reference("intended delay", lags(status, ChannelStatus.Lag::delayMillis)));
        }
        List<Line> rates = List.of(
                Line.numbered(1, "received", points(status, i -> view.rate(i, Moment::received))),
                Line.numbered(0, "applied", points(status, i -> view.rate(i, Moment::applied))));
        double from = Math.min(-SHORTEST_PLOT_SECONDS, secondsAt(status, 0));
        return List.of(
                new Plot("Lag", Plot.Unit.TIME, from, 0, from, lags).html(),
                new Plot("Transactions a second", Plot.Unit.COUNT, from, 0, from, rates).html());
    }

    private List<Point> lags(ChannelStatus status, ToLongFunction<ChannelStatus.Lag> millis) {
        return points(status, i -> {
            ChannelStatus.Lag lag = view.history().get(i).lag();
            return Objects.requireNonNullElse(lag.statedSeconds(millis.applyAsLong(lag)), Double.NaN);
        });
    }

    private List<Point> points(ChannelStatus status, IntToDoubleFunction value) {
        return IntStream.range(0, view.history().size())
                .mapToObj(i -> new Point(secondsAt(status, i), value.applyAsDouble(i)))
                .toList();
    }

    private double secondsAt(ChannelStatus status, int moment) {
        return (view.history().get(moment).millis() - status.asOf().toEpochMilli()) / 1e3;
    }

    private static String pair(ChannelStatus status, StatusField name, StatusField number) {
        return text(status, name).isEmpty() ? "" : text(status, name) + ":" + text(status, number);
    }

    private static String text(ChannelStatus status, StatusField field) {
        return Objects.toString(status.fields().get(field), "");
    }

    private static String time(ChannelStatus.Lag lag, long millis) {
        Double seconds = lag.statedSeconds(millis);
        return seconds == null ? UNKNOWN : Figures.time(seconds);
    }
}
