package dev.baton.admin.web;

import dev.baton.applier.write.TableCounts;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StatusField;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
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
        gauge("healthy", "1 if the health check passes for the channel", channel, view.trouble() == null ? 1 : 0);
        gauge("standby", "1 while it waits for another baton to give the channel up", channel, view.standsBy() ? 1 : 0);
        ChannelStatus status = view.status();
        // What a standby's folder holds is not the state of the channel.
        if (status == null || view.standsBy()) {
            return;
        }
        addStage(channel.and("stage", "io"), status.io(), status.lag().fetchMillis());
        addStage(channel.and("stage", "sql"), status.sql(), status.lag().applyMillis());
        Long lag = status.lag().statedMillis();
        gauge("lag.seconds", "How far the target is behind the source", channel, lag == null ? null : lag / 1e3);
        gauge("source.delay.seconds", "The lag that is intended", channel, field(status, StatusField.DELAY));
        gauge(
                "backlog.transactions",
                "Received and not applied",
                channel,
                status.backlog().transactions());
        gauge(
                "backlog.bytes",
                "Received and not applied",
                channel,
                status.backlog().bytes());
        gauge("relay.log.bytes", "The size of the relay files", channel, field(status, StatusField.RELAY_LOG_SPACE));
        count(
                "received.transactions",
                "Written to the relay log",
                channel,
                status.io().transactions());
        count(
                "applied.transactions",
                "Committed on the target",
                channel,
                status.sql().transactions());
        count(
                "applied.rows",
                "Row changes committed on the target",
                channel,
                status.sql().rows());
        for (TableCounts.Count table : status.tables()) {
            Tags name = channel.and(
                    "database", table.table().database(), "table", table.table().table());
            count("table.applied.rows", "Row changes applied, by the source's table", name, table.applied());
            count("table.filtered.rows", "Row changes left out, by the source's table", name, table.filtered());
        }
    }

    private void addStage(Tags stage, StageStatus status, long lagMillis) {
        for (String state : StageStatus.THREAD_STATES) {
            gauge(
                    "stage.state",
                    "1 for the state that the stage is in",
                    stage.and("state", state),
                    state.equals(status.threadState()) ? 1 : 0);
        }
        gauge("stage.lag.seconds", "The stage's share of the lag", stage, lagMillis / 1e3);
        StageStatus.LastError error = status.error();
        if (error != null) {
            gauge(
                    "stage.error",
                    "1 while the stage has an error",
                    stage.and("errno", String.valueOf(error.number())),
                    1);
        }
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
