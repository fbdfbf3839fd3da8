package dev.baton.connect;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.Measurable;
import org.apache.kafka.common.metrics.MetricValueProvider;
import org.jspecify.annotations.Nullable;

/** One channel's values among Connect's metrics. They are read when asked for, and an unknown one is NaN. */
final class ChannelGauges {
    /** One scrape asks for each value in turn. */
    private static final Duration REUSED_FOR = Duration.ofMillis(500);

    private final TaskChannel channel;
    private final TaskMetrics metrics;
    private final Clock clock;
    private @Nullable ChannelStatus status;
    private Deadline reused;

    ChannelGauges(TaskChannel channel, TaskMetrics metrics, Clock clock) {
        this.channel = channel;
        this.metrics = metrics;
        this.clock = clock;
        reused = new Deadline(clock, Duration.ZERO);
    }

    void register() {
        add("state", "The channel's state", (Gauge<String>)
                (config, now) -> channel.state().word());
        add("stopped", "1 while an error has stopped it", (Measurable)
                (config, now) -> channel.state() == ChannelState.STOPPED ? 1 : 0);
        number(
                "lag-ms",
                "How far the target is behind the source",
                now -> now.lag().statedMillis());
        number("source-delay-ms", "The lag that is intended", now -> now.lag().delayMillis());
        number(
                "backlog-transactions",
                "Received and not applied",
                now -> now.backlog().transactions());
        number("backlog-bytes", "Received and not applied", now -> now.backlog().bytes());
        number(
                "applied-transactions-total",
                "Committed on the target",
                now -> now.sql().transactions());
        number(
                "applied-rows-total",
                "Row changes committed on the target",
                now -> now.sql().rows());
    }

    private void number(String name, String description, Function<ChannelStatus, @Nullable Long> field) {
        add(name, description, (Measurable) (config, now) -> {
            ChannelStatus read = status();
            Long value = read == null ? null : field.apply(read);
            return value == null ? Double.NaN : value.doubleValue();
        });
    }

    private void add(String name, String description, MetricValueProvider<?> value) {
        metrics.add(channel.plan().name(), name, description, value);
    }

    /** What a standby's folder holds is not the state of the channel. */
    private synchronized @Nullable ChannelStatus status() {
        if (reused.nanosLeft() <= 0) {
            ChannelPlan plan = channel.plan();
            try {
                status = channel.hasTurn()
                        ? ChannelStatus.read(Objects.requireNonNull(plan.relayDir()), plan.name(), clock)
                        : null;
            } catch (IOException | StopException notStarted) {
                status = null;
            }
            reused = new Deadline(clock, REUSED_FOR);
        }
        return status;
    }
}
