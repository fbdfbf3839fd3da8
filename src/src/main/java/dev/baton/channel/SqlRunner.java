package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.Applier;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.engine.pace.Activity;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.Progress;
import dev.baton.channel.checks.ChannelGuard;
import dev.baton.channel.control.ChannelArguments;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.Backlog;
import dev.baton.channel.status.SourceClock;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.filters.FilterRules;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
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

    private final ApplyPlan plan;
    private final TargetLink target;
    private final CopyRunner copying;

    /** Null if this process fetches, and so checks the source itself. */
    private final @Nullable ChannelGuard fetchedGuard;

    private StartGroup startGroup = new StartGroup(Set.of());
    private ApplierOptions.InDoubt answer;
    private DynamicOptions logged = DynamicOptions.NONE;
    private @Nullable Until announced;
    private long transactionsSeen;
    private volatile boolean connected;

    /** @param source null if another process fetches */
    SqlRunner(ApplyPlan plan, @Nullable FetchPlan source, RelayLog relay, boolean finite) throws IOException {
        super(Stage.SQL, plan.options().channel(), relay, finite);
        this.plan = plan;
        target = new TargetLink(plan);
        copying = new CopyRunner(channel, relay, source, target.applierControl(), Clock.SYSTEM);
        fetchedGuard = source == null ? new ChannelGuard(plan.target(), plan.options()) : null;
        answer = plan.options().inDoubt();
        notes.set(StatusField.TARGET_HOST, plan.target().host());
        notes.set(StatusField.TARGET_PORT, plan.target().port());
        notes.setOptions(plan.dynamicOptions());
        FILTER_FIELDS.forEach((kind, field) ->
                notes.set(field, String.join(",", plan.options().filters().of(kind))));
    }

    /** Returns the channel's checkpoint, if the target has one. */
    Optional<Applier.Resume> connect() {
        Optional<Applier.Resume> checkpoint = target.connect();
        fetchControls();
        copying.prepare(target.applier(), checkpoint.isEmpty(), answer);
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

    /** Leaves the controls and a receipt also after a run that is too short for the lease to see to it. */
    private void exchangeControls() {
        try (Connection connection =
                target.applier().channelTarget().target().pool().getConnection()) {
            new ControlExchange(plan, relay.folder()).run(connection);
        } catch (SQLException e) {
            LOG.debug("The lease's connection tries again", e);
        }
    }

    boolean isConnected() {
        return connected;
    }

    boolean isCopying() {
        return copying.isActive();
    }

    void apply(EventLog log) throws InterruptedException {
        target.keepAt(() -> copyAndApply(log), this::readAgain);
    }

    private void readAgain(boolean isNew) {
        answer = target.applier().hasAnswerLapsed() ? ApplierOptions.InDoubt.STOP : answer;
        copying.prepare(target.applier(), isNew, answer);
    }

    private void copyAndApply(EventLog log) throws InterruptedException {
        // A command that the former baton has confirmed is on the target by the time of the takeover.
        boolean goesOn = !isDismissed() && target.applier().ownAnd(log, this::fetchControls);
        if (goesOn) {
            exchangeControls();
        }
        tend();
        EventLog rest =
                !goesOn || isDismissed() ? null : copying.run(target.applier(), log, answer, startGroup.copyQuota);
        if (rest != null) {
            target.apply(rest, answer);
        }
    }

    void keepCompany(StartGroup others) {
        startGroup = others;
        target.onConnect(shards -> shards.configure(!finite, others.registrationWait::await));
    }

    /**
     * A known channel has its shards on record, and learns of newer ones from the log, so its source may be down. A new
     * one waits for its source, which has just answered the IO stage.
     */
    void takeCensus(ServerAddress source, boolean isNew, boolean current) throws InterruptedException {
        for (int tries = 1; !isDismissed(); tries++) {
            Shards shards = target.shards();
            try (Connection connection = source.connect(source.readTimeout())) {
                if (shards != null) {
                    shards.takeCensus(connection, current);
                }
                return;
            } catch (SQLException e) {
                if (!TargetErrors.isTransient(e) || tries > source.netTimeout().toSeconds()) {
                    throw new StopException(
                                    e.getErrorCode(),
                                    "Putting the source's tables on record failed: " + TargetErrors.reason(e) + ".",
                                    "Without that, one shard's DDL could remove another's rows. Check both servers and"
                                            + " their accounts, and run the same command.")
                            .causedBy(e);
                } else if (!isNew) {
                    LOG.info("Channel {} goes by the source's tables on record: {}", channel, TargetErrors.reason(e));
                    return;
                }
                LOG.warn("Channel {} will try again to list the source's tables: {}", channel, TargetErrors.reason(e));
                TimeUnit.SECONDS.sleep(1);
            }
        }
    }

    void report(StageOutcomes outcomes) {
        copying.report(outcomes);
        target.report(outcomes);
    }

    @Override
    void obey(Controls now) {
        target.applierControl().give(now.applyControls(plan.dynamicOptions()));
        if (!now.dynamicOptions().equals(logged)) {
            logged = now.dynamicOptions();
            LOG.info(
                    "Channel {} is set to {}",
                    channel,
                    logged.values().isEmpty() ? "follow its options alone" : logged);
            plan.dynamicOptions().values().forEach((dynamicOption, value) -> {
                if (!dynamicOption.isUntil()
                        && !logged.over(plan.dynamicOptions())
                                .get(dynamicOption)
                                .equals(value)) {
                    LOG.warn(
                            "Channel {} ignores {}={}, since baton set beats it. Undo that with: baton set {}=default {}",
                            channel,
                            dynamicOption,
                            value,
                            dynamicOption,
                            ChannelArguments.of(relay.folder()));
                }
            });
        }
    }

    @Override
    void observe() {
        try {
            if (fetchedGuard != null && connected) {
                fetchedGuard.checkFetched(relay.folder());
            }
        } catch (StopException e) {
            impose(e);
        }
        Progress progress = target.appliedCounts().progress();
        if (progress != null) {
            notes.setPosition(progress.committed());
            notes.setBookmark(progress.bookmark());
            notes.setCounts(progress.transactions(), progress.rows());
            if (progress.transactions() != transactionsSeen) {
                transactionsSeen = progress.transactions();
                notes.setTables(target.appliedCounts().tables());
            }
        }
        long now = System.currentTimeMillis();
        try {
            SourceClock clock = SourceClock.read(relay.folder());
            target.applierControl().describeSource(clock.difference(), clock.isProven() ? clock.completeMicros() : 0);
            Position applied = progress == null ? notes.position() : progress.committed();
            notes.setBacklog(Backlog.measure(relay, applied, notes.bookmark()), now);
        } catch (IOException | StopException unreadable) {
            LOG.debug("The last backlog stands. If the relay log is damaged, the applier says so", unreadable);
        }
        Shards shards = target.shards();
        // Until an attempt has looked at the target, what the last process knew stands.
        if (shards != null
                && progress != null
                && target.applierControl().activity().kind() != Activity.Kind.RETRYING) {
            Shards.SetAside aside = shards.setAside();
            notes.setAsideSince(aside == null ? 0 : aside.sinceMillis());
        }
        copying.describe(notes);
        if (progress != null && plan.purgesRelayLog() && !copying.isActive()) {
            relay.purgeBefore(progress.committed());
        }
    }

    @Override
    void describe() {
        Activity activity = target.applierControl().activity();
        if (!connected || target.appliedCounts().progress() == null) {
            notes.setState(StageStatus.State.CONNECTING, "Starting");
            return;
        }
        if (copying.isResting()) {
            notes.setState(StageStatus.State.PAUSED, "Paused");
            return;
        }
        if (copying.isActive()
                && (activity.kind() == Activity.Kind.APPLYING || activity.kind() == Activity.Kind.IDLE)) {
            running("Copying: " + notes.text(StatusField.COPY_PROGRESS));
            return;
        }
        Shards shards = target.shards();
        if (shards != null && !shards.waitingFor().isEmpty()) {
            running(shards.waitingFor());
            return;
        }
        switch (activity.kind()) {
            case APPLYING, ENDED -> running("Applying");
            case RETRYING -> running(StageStatus.RETRYING);
            case IDLE -> {
                Shards.SetAside aside = shards == null ? null : shards.setAside();
                running(aside == null ? "Replica has read all relay log; waiting for more updates" : aside.reason());
            }
            case DELAYED -> running("Waiting until SOURCE_DELAY seconds after source executed event");
            case THROTTLED -> running("Applying at the pace that is set");
            case STALLED -> running("Waiting for the end of a --stall");
            case PAUSED -> notes.setState(StageStatus.State.PAUSED, "Paused");
            case HELD -> held(requireNonNull(activity.until()));
        }
    }

    @Override
    boolean hasObeyed() {
        return !connected || copying.isActive() || !target.applierControl().isOutdated();
    }

    private void running(String detail) {
        notes.setState(StageStatus.State.RUNNING, detail);
    }

    private void held(Until until) {
        String lift =
                "baton set " + until.toString().replaceFirst("=.*", "=off ") + ChannelArguments.of(relay.folder());
        notes.setState(StageStatus.State.HELD, "Has reached " + until);
        if (finite) {
            impose(new StopException(
                    "It has reached " + until + ", which baton set has given it.", "Lift that with: " + lift));
        } else if (!until.equals(announced)) {
            announced = until;
            LOG.info("Channel {} has reached {}. To go beyond it: {}", channel, until, lift);
        }
    }

    @Override
    void interrupt() {
        copying.interrupt();
        target.interrupt();
    }

    @Override
    synchronized void stop() {
        target.stop();
        super.stop();
    }

    @Override
    void reconnect(Controls now) {
        answer = now.answer();
        connect();
    }

    @Override
    void release() {
        connected = false;
        target.close();
    }
}
