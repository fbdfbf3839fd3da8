package dev.baton.connect;

import dev.baton.admin.remote.CommandReceiver;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Threads;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StartGroup;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.channel.setup.Channels;
import dev.baton.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The channels of one task, with the thread that starts and ends them, and the commands that reach them. */
final class TaskChannels {
    private static final Logger LOG = LoggerFactory.getLogger(TaskChannels.class);
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration BETWEEN_CLEANINGS = Duration.ofSeconds(10);

    /** A channel can be in a long statement. It still ends after that, and its epoch keeps it from harm meanwhile. */
    private static final Duration END_WAIT = Duration.ofSeconds(20);

    /** Through it, a restarted task ends the channels that its failed run has left running. */
    private static final Map<TaskId, TaskChannels> IN_WORKER = new ConcurrentHashMap<>();

    /** The copies of all tasks share the worker's heap. */
    private static final StartGroup WORKER_GROUP = new StartGroup(Set.of(), Clock.SYSTEM);

    private final TaskId id;
    private final Settings settings;
    private final List<ChannelPlan> all;
    private final Path relayDir;
    private final FailedTask failedTask;
    private final TaskMetrics metrics;
    private final BooleanSupplier isPolled;
    private final Clock clock;
    private final Map<String, TaskChannel> channels = new LinkedHashMap<>();
    private final CountDownLatch ending = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean failed;

    /** @param isPolled false while the connector is paused */
    TaskChannels(TaskId id, ConnectorOptions options, TaskMetrics metrics, BooleanSupplier isPolled, Clock clock) {
        this.id = id;
        this.metrics = metrics;
        this.isPolled = isPolled;
        this.clock = clock;
        settings = options.settings();
        all = options.plans(clock);
        relayDir = Channels.relayDir(settings);
        failedTask = new FailedTask(id);
    }

    /** @param own the names of this task's channels */
    void start(Collection<String> own, Consumer<String> onStop) throws IOException {
        TaskChannels former = IN_WORKER.get(id);
        if (former != null) {
            former.end();
        }
        ChannelPlans planner = new ChannelPlans(settings, clock);
        try {
            for (ChannelPlan plan : all) {
                if (own.contains(plan.name())) {
                    WorkerFolder folder = WorkerFolder.take(relayDir, id.connector(), plan.name());
                    TaskChannel channel = new TaskChannel(plan, folder, planner, onStop, clock);
                    channels.put(plan.name(), channel);
                    new ChannelGauges(channel, metrics, clock).register();
                }
            }
        } catch (IOException | RuntimeException e) {
            channels.values().forEach(TaskChannel::releaseFolder);
            throw e;
        }
        IN_WORKER.put(id, this);
        new Thread(this::run, "baton-task-" + id).start();
        Threads.startDaemon("baton-task-" + id + "-folders", this::cleanUntilEnding);
    }

    private void run() {
        List<CommandReceiver> receivers = new ArrayList<>();
        try (metrics) {
            Stream.concat(channels.values().stream().map(TaskChannel::target), Stream.of(FailedTask.lockServer(all)))
                    .distinct()
                    .forEach(target -> receivers.add(receiver(target)));
            followConnector();
        } catch (InterruptedException e) {
            LOG.debug("An interrupt ends the channels", e);
        } finally {
            ending.countDown();
            endChannels();
            receivers.forEach(CommandReceiver::close);
            channels.values().forEach(TaskChannel::releaseFolder);
            removeLeftBehind();
            IN_WORKER.remove(id, this);
            ended.countDown();
        }
    }

    private CommandReceiver receiver(ServerAddress target) {
        Consumer<Connection> otherWork = connection -> {
            if (failed && target.equals(FailedTask.lockServer(all))) {
                failedTask.lookAt(connection);
            }
        };
        return new CommandReceiver(target, settings, name -> answersFor(name, target), otherWork, clock);
    }

    private @Nullable ChannelPlan answersFor(String name, ServerAddress target) {
        TaskChannel channel = channels.get(name);
        return channel != null && channel.target().equals(target) && channel.hasTurn() ? channel.plan() : null;
    }

    private void followConnector() throws InterruptedException {
        boolean running = false;
        do {
            boolean wanted = failed ? failedTask.connectorRuns() : isPolled.getAsBoolean();
            if (running && !wanted) {
                LOG.info(
                        "The connector is paused or not running, so channels {} end until it runs.", channels.keySet());
                endChannels();
            } else if (wanted && !running) {
                startChannels();
            }
            running = wanted;
            metrics.keepInJmx(failed);
        } while (!ending.await(POLL.toMillis(), TimeUnit.MILLISECONDS) && (!failed || failedTask.isOnThisWorker()));
    }

    private void startChannels() {
        int total = IN_WORKER.values().stream()
                .mapToInt(task -> task.channels.size())
                .sum();
        StartGroup group = WORKER_GROUP.next(channels.keySet(), total, clock);
        channels.values().forEach(channel -> channel.start(group));
    }

    private void endChannels() {
        channels.values().forEach(TaskChannel::end);
        channels.values().forEach(TaskChannel::awaitEnd);
    }

    private void cleanUntilEnding() {
        try {
            while (!ending.await(BETWEEN_CLEANINGS.toMillis(), TimeUnit.MILLISECONDS)) {
                removeLeftBehind();
            }
        } catch (InterruptedException e) {
            LOG.debug("The task's end does it once more", e);
        }
    }

    private void removeLeftBehind() {
        WorkerFolder.removeLeftBehind(
                relayDir,
                all.stream()
                        .map(plan -> Objects.requireNonNull(plan.apply()).target())
                        .toList());
    }

    /** The channels go on for as long as the failed task stays on this worker. */
    void outliveTask() {
        failed = true;
    }

    void end() {
        ending.countDown();
        try {
            if (!ended.await(END_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn("Some of channels {} are still busy, and end as soon as they can.", channels.keySet());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
