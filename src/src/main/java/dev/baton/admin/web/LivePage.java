package dev.baton.admin.web;

import dev.baton.admin.web.ChannelView.Moment;
import dev.baton.admin.web.Plot.Line;
import dev.baton.admin.web.Plot.Point;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.support.Printable;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StageStatus.LastError;
import dev.baton.channel.status.StatusField;
import dev.baton.text.Figures;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills the live page's templates. Its script only fetches the channels anew, so all of the page is escaped here. */
final class LivePage {
    private static final int MOST_TABLES = 15;
    private static final double SHORTEST_PLOT_SECONDS = 60;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final String UNKNOWN = "–";

    /** What the templates show of a channel. The tone is a class of the style sheet. */
    private record Card(
            String name,
            String verdict,
            String tone,
            String notice,
            @Nullable Details details) {}

    private record Details(
            List<Fact> numbers, List<StageCard> stages, List<String> plots, List<TableRow> tables, String moreTables) {}

    private record StageCard(
            String name,
            String state,
            String tone,
            List<Fact> facts,
            @Nullable ErrorNotice error) {}

    private record ErrorNotice(String heading, String tone, String message) {}

    private record Fact(String label, String value) {}

    private record TableRow(String name, String applied, String filtered) {}

    private final ChannelView view;
    private final ChannelStatus status;

    private LivePage(ChannelView view, ChannelStatus status) {
        this.view = view;
        this.status = status;
    }

    static String whole(List<ChannelView> views) {
        return Templates.render(LivePage.class, "live.html", model(views));
    }

    static String channels(List<ChannelView> views) {
        return Templates.render(LivePage.class, "channels.html", model(views));
    }

    private static Map<String, List<Card>> model(List<ChannelView> views) {
        return Map.of("channels", views.stream().map(LivePage::card).toList());
    }

    private static Card card(ChannelView view) {
        String verdict = view.verdict();
        String tone = view.trouble() != null ? "bad" : verdict.equals("healthy") ? "good" : "warn";
        ChannelStatus status = view.status();
        if (view.standsBy()) {
            return new Card(view.name(), verdict, tone, "It takes over when no other baton runs the channel.", null);
        } else if (status == null) {
            return new Card(view.name(), verdict, tone, "Nothing to show: " + view.trouble() + ".", null);
        }
        return new Card(view.name(), verdict, tone, "", new LivePage(view, status).details());
    }

    private Details details() {
        List<TableRow> tables = status.tables().stream()
                .sorted(Comparator.comparingLong(table -> -(table.applied() + table.filtered())))
                .limit(MOST_TABLES)
                .map(table -> new TableRow(
                        Printable.of(table.name()), Figures.count(table.applied()), Figures.count(table.filtered())))
                .toList();
        int more = status.tables().size() - tables.size();
        return new Details(
                numbers(), List.of(ioStage(), sqlStage()), plots(), tables, more == 0 ? "" : Figures.count(more));
    }

    private List<Fact> numbers() {
        Long waiting = status.backlog().transactions();
        return List.of(
                new Fact("Lag", status.lag().doubt() == null ? time(status.lag().totalMillis()) : UNKNOWN),
                new Fact(
                        "Backlog",
                        waiting == null ? Figures.bytes(status.backlog().bytes()) : Figures.count(waiting)),
                new Fact("Transactions/s", rate(Moment::applied)),
                new Fact("Rows/s", rate(Moment::rows)));
    }

    private String rate(ToLongFunction<Moment> count) {
        double rate = view.rate(view.history().size() - 1, count);
        return Double.isNaN(rate) ? UNKNOWN : Figures.count(Math.round(rate));
    }

    private StageCard ioStage() {
        Object space = status.fields().get(StatusField.RELAY_LOG_SPACE);
        return stage(
                Stage.IO,
                new Fact("Source", server(StatusField.SOURCE_HOST, StatusField.SOURCE_PORT)),
                status.lag().fetchMillis(),
                new Fact("Relay log", space instanceof Number size ? Figures.bytes(size.longValue()) : ""));
    }

    private StageCard sqlStage() {
        String set = text(StatusField.SET_BY_COMMAND);
        return stage(
                Stage.SQL,
                new Fact("Target", server(StatusField.TARGET_HOST, StatusField.TARGET_PORT)),
                status.lag().applyMillis(),
                new Fact("Options", text(StatusField.SET_BY_OPTIONS)),
                new Fact("baton set", set));
    }

    private StageCard stage(Stage stage, Fact server, long lagMillis, Fact... more) {
        StageStatus part = status.of(stage);
        Position position = part.position();
        List<Fact> facts = new ArrayList<>(List.of(
                new Fact("Doing", part.detail()),
                server,
                new Fact("Position", position.file().isEmpty() ? "" : position.file() + ":" + position.offset()),
                new Fact("Lag", time(lagMillis))));
        facts.addAll(List.of(more));
        facts.removeIf(fact -> fact.value().isEmpty());
        String tone = !part.isWell() ? "bad" : part.state().isWaiting() ? "warn" : "good";
        return new StageCard(stage + " stage", ChannelView.stateOf(part), tone, facts, lastError(stage));
    }

    private @Nullable ErrorNotice lastError(Stage stage) {
        LastError error = view.lastErrors().get(stage);
        if (error == null) {
            return null;
        }
        boolean stands = status.of(stage).error() != null;
        return new ErrorNotice(
                (stands ? "Error since " : "Last error, now cleared, at ") + TIME.format(error.time()),
                stands ? "bad" : "warn",
                Printable.lines(error.message()));
    }

    private List<String> plots() {
        List<Moment> history = view.history();
        return List.of(
                plot(
                        "Lag",
                        Plot.Unit.SECONDS,
                        Line.numbered(
                                1,
                                "of the relay log",
                                points(i -> history.get(i).lag().fetchMillis() / 1e3)),
                        Line.numbered(
                                0,
                                "of the target",
                                points(i -> history.get(i).lag().totalMillis() / 1e3))),
                plot(
                        "Transactions a second",
                        Plot.Unit.COUNT,
                        Line.numbered(1, "received", points(i -> view.rate(i, Moment::received))),
                        Line.numbered(0, "applied", points(i -> view.rate(i, Moment::applied)))));
    }

    private String plot(String title, Plot.Unit unit, Line... lines) {
        double from = Math.min(-SHORTEST_PLOT_SECONDS, secondsAt(0));
        return new Plot(title, unit, from, 0, from, List.of(lines)).html();
    }

    private List<Point> points(IntToDoubleFunction value) {
        return IntStream.range(0, view.history().size())
                .mapToObj(i -> new Point(secondsAt(i), value.applyAsDouble(i)))
                .toList();
    }

    private double secondsAt(int moment) {
        return (view.history().get(moment).millis() - status.asOf().toEpochMilli()) / 1e3;
    }

    private String server(StatusField host, StatusField port) {
        return text(host).isEmpty() ? "" : text(host) + ":" + text(port);
    }

    private String text(StatusField field) {
        return Objects.toString(status.fields().get(field), "");
    }

    private static String time(long millis) {
        return Figures.time(millis / 1e3);
    }
}
