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
import org.apache.kafka.connect.source.SourceTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * A task's metrics. Connect takes a plugin's from Kafka 4.1 on, and drops them when the task fails. Whenever it does not
 * have them, they go straight to JMX, under the same names.
 */
final class TaskMetrics implements AutoCloseable {
    private static final String GROUP = "plugins";

    private record Entry(MetricName name, MetricValueProvider<?> value) {}

    private final TaskId id;
    private final @Nullable PluginMetrics connects;
    private final List<Entry> entries = new ArrayList<>();
    private @Nullable Metrics own;

    TaskMetrics(TaskId id, SourceTaskContext context) {
        this.id = id;
        PluginMetrics offered;
        try {
            offered = context.pluginMetrics();
        } catch (NoSuchMethodError | NoClassDefFoundError olderKafka) {
            offered = null;
        }
        connects = offered;
    }

    void add(String channel, String name, String description, MetricValueProvider<?> value) {
        if (connects != null) {
            connects.addMetric(
                    connects.metricName(name, description, new LinkedHashMap<>(Map.of("channel", channel))), value);
        }
        Map<String, String> tags = new LinkedHashMap<>();
        tags.put("connector", id.connector());
        tags.put("task", Integer.toString(id.number()));
        tags.put("channel", channel);
        entries.add(new Entry(new MetricName(name, GROUP, description, tags), value));
    }

    /** To be called again and again, since Connect drops them a moment after the failure. */
    void keepInJmx(boolean taskFailed) {
        if (own != null || (connects != null && (!taskFailed || id.hasMetrics(GROUP + ",channel=*")))) {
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
