package dev.baton.admin.web;

import dev.baton.applier.write.TableCounts;
import dev.baton.channel.status.Backlog;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.copy.source.CopyStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One scrape. Each has a registry of its own, so its values are of one moment and no series outlives its subject. */
final class Metrics {
    static final String TYPE = "text/plain; version=0.0.4";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Metrics() {}

    static String of(List<ChannelView> channels, Duration age) {
        Metrics metrics = new Metrics();
        try {
            new JvmMemoryMetrics().bindTo(metrics.registry);
            metrics.gauge("status.age.seconds", "Since the other values were read", Tags.empty(), age.toMillis() / 1e3);
            channels.forEach(metrics::add);
            return metrics.registry.scrape();
        } finally {
            metrics.registry.close();
        }
    }

    private void add(ChannelView view) {
        Tags channel = Tags.of("channel", view.name());
        Health health = view.health();
        flag("healthy", "1 if the health check passes for the channel", channel, health.trouble() == null);
        flag("standby", "1 while another baton runs the channel", channel, health.state() == ChannelState.STANDING_BY);
        for (ChannelState state : ChannelState.values()) {
            Tags tags = channel.and("state", state.name().toLowerCase(Locale.ROOT));
            flag("channel.state", "1 for the state that the channel is in", tags, state == health.state());
        }
        ChannelStatus status = view.status();
        if (status == null) {
            return;
        }
        ChannelStatus.Lag lag = status.lag();
        addStage(channel.and("stage", "io"), status.io(), lag.statedSeconds(lag.fetchMillis()));
        addStage(channel.and("stage", "sql"), status.sql(), lag.statedSeconds(lag.applyMillis()));
        gauge("lag.seconds", "How far the target is behind the source", channel, lag.statedSeconds(lag.totalMillis()));
        gauge("source.delay.seconds", "The lag that is intended", channel, field(status, StatusField.DELAY));
        gauge("relay.log.bytes", "The size of the relay files", channel, field(status, StatusField.RELAY_LOG_SPACE));
        Backlog backlog = status.backlog();
        gauge("backlog.transactions", "Received and not applied", channel, backlog.transactions());
        gauge("backlog.bytes", "Received and not applied", channel, backlog.bytes());
        StageStatus io = status.io();
        StageStatus sql = status.sql();
        count("received.transactions", "Written to the relay log", channel, io.transactions());
        count("applied.transactions", "Committed on the target", channel, sql.transactions());
        count("applied.rows", "Row changes committed on the target", channel, sql.rows());
        addCopy(channel, status.copy());
        for (TableCounts.Count table : status.tables()) {
            Tags name = channel.and(
                    "database", table.table().database(), "table", table.table().table());
            count("table.applied.rows", "Row changes applied, by the source's table", name, table.applied());
            count("table.filtered.rows", "Row changes left out, by the source's table", name, table.filtered());
        }
    }

    private void addCopy(Tags channel, @Nullable CopyStatus copy) {
        flag("copy.unfinished", "1 while a copy runs, is paused or is stopped", channel, copy != null);
        if (copy != null) {
            gauge("copy.tables", "Tables to copy", channel, copy.tables());
            gauge("copy.tables.done", "Tables that are copied", channel, copy.tablesDone());
            gauge("copy.rows", "Rows that are copied", channel, copy.rows());
            gauge("copy.estimated.rows", "Rows to copy, by the source's estimate", channel, copy.estimatedRows());
            gauge("copy.remaining.seconds", "Time left at the present rate", channel, copy.secondsLeft());
        }
    }

    private void addStage(Tags stage, StageStatus status, @Nullable Double lagSeconds) {
        for (String state : StageStatus.THREAD_STATES) {
            Tags tags = stage.and("state", state);
            flag("stage.state", "1 for the state that the stage is in", tags, state.equals(status.threadState()));
        }
        gauge("stage.lag.seconds", "The stage's share of the lag", stage, lagSeconds);
        if (status.error() != null) {
            Tags tags = stage.and("errno", String.valueOf(status.error().number()));
            gauge("stage.error", "1 while the stage has an error", tags, 1);
        }
    }

    private void flag(String name, String help, Tags tags, boolean on) {
        gauge(name, help, tags, on ? 1 : 0);
    }

    private static @Nullable Number field(ChannelStatus status, StatusField field) {
        return status.fields().get(field) instanceof Number number ? number : null;
    }

    /** A value that is not known has no series. */
    private void gauge(String name, String help, Tags tags, @Nullable Number value) {
        if (value != null) {
            Gauge.builder("baton." + name, () -> value)
                    .description(help)
                    .tags(tags)
                    .register(registry);
        }
    }

    private void count(String name, String help, Tags tags, long value) {
        Counter.builder("baton." + name)
                .description(help)
                .tags(tags)
                .register(registry)
                .increment((double) value);
    }
}
