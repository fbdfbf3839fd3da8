package dev.baton.connect;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs some of a connector's channels. It returns no records: {@link #poll} only reports a stop. */
public final class BatonTask extends SourceTask {
    static final String NUMBER = "task.number";
    static final String CHANNELS = "task.channels";

    private static final Logger LOG = LoggerFactory.getLogger(BatonTask.class);
    private static final Duration POLL = Duration.ofMillis(200);

    /** Connect tells a task nothing of a pause. It only stops calling poll, which it otherwise calls again at once. */
    private static final Duration PAUSED_AFTER = Duration.ofSeconds(1);

    private final Clock clock = Clock.SYSTEM;
    private final BlockingQueue<String> stops = new LinkedBlockingQueue<>();
    private volatile @Nullable TaskChannels channels;
    private volatile boolean failed;

    /** Null during a call, so that a worker which was frozen in one does not take that for a pause. */
    private volatile @Nullable Deadline nextPoll = new Deadline(clock, Duration.ZERO);

    @Override
    public String version() {
        return BatonConnector.VERSION;
    }

    @Override
    public void start(Map<String, String> config) {
        ConnectorOptions options = new ConnectorOptions(config);
        try {
            TaskId id = new TaskId(config.getOrDefault("name", ""), Integer.parseInt(config.getOrDefault(NUMBER, "0")));
            TaskChannels own = new TaskChannels(id, options, new TaskMetrics(id, context), this::isPolled, clock);
            own.start(
                    Values.list(config.getOrDefault(CHANNELS, "")),
                    message -> report(options.withoutPasswords(message)));
            channels = own;
        } catch (UsageException | StopException e) {
            throw new ConnectException(options.withoutPasswords(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw new ConnectException("Cannot use relay-dir: " + e + ". Check the path and its permissions.");
        }
    }

    private boolean isPolled() {
        Deadline next = nextPoll;
        return next == null || next.nanosLeft() > 0;
    }

    private void report(String stop) {
        LOG.error("{}", stop);
        if (!failed) {
            stops.add(stop);
        }
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        nextPoll = null;
        String stop = stops.poll(POLL.toMillis(), TimeUnit.MILLISECONDS);
        if (stop == null) {
            nextPoll = new Deadline(clock, PAUSED_AFTER);
            return null;
        }
        failed = true;
        List<String> all = new ArrayList<>(List.of(stop));
        stops.drainTo(all);
        throw new ConnectException(String.join("\n", all));
    }

    /** Connect also calls it after a failure, which must not end the task's other channels. */
    @Override
    public void stop() {
        TaskChannels own = channels;
        if (own != null && failed) {
            own.outliveTask();
        } else if (own != null) {
            own.end();
        }
    }
}
