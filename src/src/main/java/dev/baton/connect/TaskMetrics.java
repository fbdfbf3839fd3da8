package dev.baton.connect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.MetricValueProvider;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.jspecify.annotations.Nullable;

/** A task's metrics. Connect drops them when the task fails, so they then come back in JMX, under the same names. */
final class TaskMetrics implements AutoCloseable {
    private record Entry(MetricName name, MetricValueProvider<?> value) {}

    private final TaskId id;
    private final PluginMetrics connects;
    private final List<Entry> entries = new ArrayList<>();
    private @Nullable Metrics own;

    TaskMetrics(TaskId id, PluginMetrics connects) {
        this.id = id;
        this.connects = connects;
    }

    void add(String channel, String name, String description, MetricValueProvider<?> value) {
        MetricName full = connects.metricName(name, description, new LinkedHashMap<>(Map.of("channel", channel)));
        connects.addMetric(full, value);
        entries.add(new Entry(full, value));
    }

    /** For a failed task. It does nothing until Connect has dropped them. */
    void restore() {
        if (own != null || id.hasMetrics(entries.get(0).name().group())) {
            return;
        }
        Metrics metrics = new Metrics();
        own = metrics;
        // Its count of itself would replace the worker's.
        List.copyOf(metrics.metrics().keySet()).forEach(metrics::removeMetric);
        JmxReporter reporter = new JmxReporter();
        reporter.contextChange(new KafkaMetricsContext(TaskId.JMX_DOMAIN));
        metrics.addReporter(reporter);
        entries.forEach(entry -> metrics.addMetric(entry.name(), entry.value()));
    }

    @Override
    public void close() {
        if (own != null) {
            own.close();
        }
    }
}
