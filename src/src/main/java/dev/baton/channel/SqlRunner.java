package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.engine.SqlStage;
import dev.baton.applier.engine.pace.Activity;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.write.Progress;
import dev.baton.channel.checks.ChannelGuard;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.Backlog;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.SourceClock;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.channel.status.StatusValues;
import dev.baton.filters.FilterRules;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a channel's SQL stage, and purges the relay log behind it. */
final class SqlRunner extends StageRunner {
    private static final Logger LOG = LoggerFactory.getLogger(SqlRunner.class);

    private static final Map<FilterRules.Kind, StatusField> FILTER_FIELDS = Map.of(
            FilterRules.Kind.DO_DB, StatusField.DO_DB,
            FilterRules.Kind.IGNORE_DB, StatusField.IGNORE_DB,
            FilterRules.Kind.DO_TABLE, StatusField.DO_TABLE,
            FilterRules.Kind.IGNORE_TABLE, StatusField.IGNORE_TABLE,
            FilterRules.Kind.WILD_DO_TABLE, StatusField.WILD_DO_TABLE,
            FilterRules.Kind.WILD_IGNORE_TABLE, StatusField.WILD_IGNORE_TABLE,
            FilterRules.Kind.REWRITE_DB, StatusField.REWRITE_DB);

    private final String name;
    private final ApplyPlan plan;
    private final TargetLink target;
    private final CopyRunner copying;

    /** Null if this process fetches, and so checks the source itself. */
    private final @Nullable ChannelGuard fetchedGuard;

    private DynamicOptions logged = DynamicOptions.NONE;
    private @Nullable Until announced;
    private long transactionsSeen;

    /** The applied and the received position at the last look, if no transaction lay between them. */
    private @Nullable List<Position> withoutBacklog;

    private volatile boolean connected;
    private volatile DynamicOptions onErrors = DynamicOptions.NONE;
    /** Whether the stage is about to start anew, for a repair or with other answers to errors. */
    private volatile boolean restarts;

    SqlRunner(Channel channel, ApplyPlan plan, RelayLog relay, SourceCatalog catalog) throws IOException {
        super(Stage.SQL, channel, relay);
        FetchPlan source = channel.plan.fetch();
        name = channel.plan.name();
        this.plan = plan;
        target = new TargetLink(
                plan,
                catalog,
                shards -> shards.configure(!channel.plan.isFinite(), channel.plan.group()::awaitRegistrations),
                channel.clock);
        copying = new CopyRunner(name, relay, source, target.control, channel.clock);
        copying.limit(plan.dynamicOptions().copyLimits());
        fetchedGuard = source == null ? new ChannelGuard(plan.target(), plan.options()) : null;

        values.set(StatusField.TARGET_HOST, plan.target().host());
        values.set(StatusField.TARGET_PORT, plan.target().port());
        values.setOptions(plan.dynamicOptions());
        FILTER_FIELDS.forEach((kind, field) ->
                values.set(field, String.join(",", plan.options().filters().of(kind))));
    }

    /** Returns the channel's checkpoint, if the target has one. */
    Optional<SqlStage.Resume> connect() {
        onErrors = controlFile.read().dynamicOptions().onErrors();
        Optional<SqlStage.Resume> checkpoint = target.connect(onErrors);
        fetchControls();
        copying.prepare(target.applier(), checkpoint.isEmpty(), target.inDoubt());
        connected = true;
        return checkpoint;
    }

    private void fetchControls() {
        try {
            controlFile.merge(target.sharedControls());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stores the controls also in a run that is too short for the thread of the lock to do it. */
    private void exchangeControls() {
        try (Connection connection =
                target.applier().channelTarget().target().pool().getConnection()) {
            new ControlExchange(plan, relay.folder()).run(connection);
        } catch (SQLException e) {
            LOG.debug("The lock's connection tries again", e);
        }
    }

    boolean isCopying() {
        return copying.isActive();
    }

    /** Runs the stage to its end, and closes it. */
    void apply(Supplier<EventLog> newReader) throws IOException, InterruptedException {
        boolean done = complete(() -> {
            applyOnce(newReader.get());
            while (restarts && !isEnding()) {
                release();
                restarts = false;
                target.answer(Controls.NONE);
                connect();
                applyOnce(newReader.get());
            }
        });
        if (done) {
            copying.report(channel.outcomes);
            target.report(channel.outcomes);
        }
    }

    private void applyOnce(EventLog log) throws InterruptedException {
        target.runReconnecting(
                () -> copyAndApply(log), isNew -> copying.prepare(target.applier(), isNew, target.inDoubt()));
    }

    private void copyAndApply(EventLog log) throws InterruptedException {
        // A command that the former baton has confirmed is on the target by the time of the takeover.
        boolean goesOn = !isEnding() && target.applier().ownAnd(log, this::fetchControls);
        if (goesOn) {
            exchangeControls();
        }
        refresh();
        EventLog rest = !goesOn || isEnding()
                ? null
                : copying.run(target.applier(), log, target.inDoubt(), channel.plan.group().copyQuota);
        if (rest != null && !isEnding()) {
            target.apply(rest);
        }
    }

    /**
     * A known channel has its shards on record, and learns of newer ones from the log, so its source may be down. A new
     * one waits for its source, which has just answered the IO stage.
     */
    void registerShards(ServerAddress source, boolean isNew, boolean current) throws InterruptedException {
        for (int tries = 1; !isEnding(); tries++) {
            Shards shards = target.shards();
            try (Connection connection = source.connectWithTimeout()) {
                if (shards != null) {
                    shards.listSourceTables(connection, current);
                }
                return;
            } catch (SQLException e) {
                if (!TargetErrors.isTransient(e) || tries > source.netTimeout().toSeconds()) {
                    throw TargetErrors.stop(
                            "Putting the source's tables on record failed",
                            e,
                            "Without that, one shard's DDL could remove another's rows. Check both servers and"
                                    + " their accounts, and run the same command.");
                } else if (!isNew) {
                    LOG.info("Channel {} goes by the source's tables on record: {}", name, TargetErrors.reason(e));
                    return;
                }
                LOG.warn("Channel {} will try again to list the source's tables: {}", name, TargetErrors.reason(e));
                channel.clock.sleep(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }

    @Override
    void obey(Controls now) {
        target.control.give(now.applyControls(plan.dynamicOptions()));
        copying.limit(now.dynamicOptions().over(plan.dynamicOptions()).copyLimits());
        if (!now.dynamicOptions().equals(logged)) {
            logged = now.dynamicOptions();
            LOG.info("Channel {} is set to {}", name, logged.values().isEmpty() ? "follow its options alone" : logged);
            plan.dynamicOptions().values().forEach((option, value) -> {
                if (!option.isUntil()
                        && !logged.values().getOrDefault(option, value).equals(value)) {
                    String undo = command("set " + option + "=default");
                    LOG.warn(
                            "Channel {} ignores {}={}, since baton set beats it. Undo that with: {}",
                            name,
                            option,
                            value,
                            undo);
                }
            });
        }
    }

    @Override
    void observe() {
        if (connected && !restarts && (copying.takesRepair(controls()) || !hasErrorOptions())) {
            restarts = true;
            target.interrupt();
        }
        try {
            if (fetchedGuard != null && connected) {
                fetchedGuard.checkFetched(relay.folder());
            }
        } catch (StopException e) {
            requestStop(e);
        }
        Progress progress = target.counts.progress();
        if (progress != null) {
            values.setPosition(progress.committed());
            values.setBookmark(progress.bookmark());
            values.setCounts(progress.transactions(), progress.rows());
            if (progress.transactions() != transactionsSeen) {
                transactionsSeen = progress.transactions();
                values.setTables(target.counts.tables());
            }
        }

        try {
            SourceClock clock =
                    StatusValues.load(relay.folder(), Stage.IO, channel.clock).clock();
            target.control.describeSource(clock.difference(), clock.isProven() ? clock.completeMicros() : 0);
            Position applied = progress == null ? values.position() : progress.committed();
            measureBacklog(applied);
            copying.answerDryRun(plan);
        } catch (IOException | StopException unreadable) {
            LOG.debug("The last backlog is kept. If the relay log is damaged, the applier says so", unreadable);
        }
        Shards shards = target.shards();
        // Until the applier has looked at the target, what the last process knew is kept.
        if (shards != null && progress != null && target.control.activity().kind() != Activity.Kind.RETRYING) {
            Shards.Deferral deferral = shards.deferral();
            values.setDeferredSince(deferral == null ? 0 : deferral.sinceMillis());
        }
        copying.describe(values);
        if (progress != null && plan.purgesRelayLog() && !copying.isActive()) {
            relay.purgeBefore(progress.committed());
        }
    }

    /** Reads the relay log, unless it has found no backlog there already. */
    private void measureBacklog(Position applied) throws IOException {
        List<Position> ends = relay.isStarted() ? List.of(applied, relay.received()) : null;
        if (ends == null || !ends.equals(withoutBacklog)) {
            Backlog backlog = Backlog.measure(relay, applied, values.bookmark());
            values.setBacklog(backlog);
            withoutBacklog = backlog.next() == null ? ends : null;
        }
    }

    @Override
    void describe() {
        boolean wasRetrying = state() == ChannelState.RETRYING;
        describeActivity();
        SQLException cause = target.control.retryCause();
        if (state() == ChannelState.RETRYING && cause != null) {
            values.setError(
                    cause.getErrorCode(),
                    "The target " + plan.target() + " has failed: " + TargetErrors.reason(cause) + ".");
        } else if (wasRetrying) {
            values.setError(0, "");
        }
    }

    private void describeActivity() {
        Activity activity = target.control.activity();
        Shards shards = target.shards();
        ChannelState working = copying.isActive() ? ChannelState.COPYING : ChannelState.RUNNING;
        if (!connected || target.counts.progress() == null) {
            enter(ChannelState.STARTING, "Starting");
        } else if (copying.isPaused()) {
            enter(ChannelState.PAUSED, "Paused");
        } else if (copying.isActive()
                && (activity.kind() == Activity.Kind.APPLYING || activity.kind() == Activity.Kind.IDLE)) {
            enter(working, "Copying: " + values.text(StatusField.COPY_PROGRESS));
        } else if (shards != null && !shards.waitingFor().isEmpty()) {
            enter(working, shards.waitingFor());
        } else {
            ChannelState state = TargetLink.stateOf(activity);
            enter(state == ChannelState.RUNNING ? working : state, detail(activity, shards));
            if (state == ChannelState.HELD) {
                announce(requireNonNull(activity.until()));
            }
        }
    }

    private static String detail(Activity activity, @Nullable Shards shards) {
        return switch (activity.kind()) {
            case APPLYING, ENDED -> StageStatus.APPLYING;
            case RETRYING -> "Trying the target again";
            case IDLE -> {
                Shards.Deferral deferred = shards == null ? null : shards.deferral();
                yield deferred == null ? "Replica has read all relay log; waiting for more updates" : deferred.reason();
            }
            case DELAYED -> "Waiting until SOURCE_DELAY seconds after source executed event";
            case THROTTLED -> "Applying at the pace that is set";
            case STALLED -> "Waiting for the end of a --stall";
            case PAUSED -> "Paused";
            case HELD -> "Has reached " + activity.until();
        };
    }

    @Override
    boolean hasObeyed() {
        return !connected || (hasErrorOptions() && (copying.isActive() || !target.control.isOutdated()));
    }

    private boolean hasErrorOptions() {
        return onErrors.equals(controls().dynamicOptions().onErrors());
    }

    private void announce(Until until) {
        String lift = command("set " + until.toString().replaceFirst("=.*", "=off"));
        if (channel.plan.isFinite()) {
            requestStop(new StopException(
                    "It has reached " + until + ", which baton set has given it.", "Lift that with: " + lift));
        } else if (!until.equals(announced)) {
            announced = until;
            LOG.info("Channel {} has reached {}. To go beyond it: {}", name, until, lift);
        }
    }

    @Override
    void interrupt() {
        copying.interrupt();
        target.interrupt();
    }

    @Override
    void reconnect(Controls now) {
        target.answer(now);
        connect();
        channel.lock();
    }

    @Override
    void release() {
        connected = false;
        target.close();
    }
}
