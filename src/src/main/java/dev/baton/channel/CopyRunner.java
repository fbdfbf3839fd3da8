package dev.baton.channel;

import dev.baton.applier.Applier;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.engine.pace.Activity;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.channel.status.StatusValues;
import dev.baton.copy.source.Copier;
import dev.baton.copy.source.CopyHost;
import dev.baton.copy.source.CopyStatus;
import dev.baton.copy.target.CopyNeeds;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.Start;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs what copy a channel needs before its applier follows the log, and lends it the relay log and that applier. */
final class CopyRunner {
    private static final Logger LOG = LoggerFactory.getLogger(CopyRunner.class);
    private static final Duration PATIENCE = Duration.ofHours(1);
    private static final Duration PATIENCE_UNTIL_CAUGHT_UP = Duration.ofSeconds(20);

    private final String channel;
    private final RelayLog relay;
    private final @Nullable FetchPlan source;
    private final ApplierControl applierControl;

    /** Says that the relay log starts too late for any target but one that gets a copy. */
    private final Path sign;

    private CopyNeeds.Need need = CopyNeeds.Need.NOTHING;
    private volatile @Nullable Copier copier;
    private volatile boolean prepared;
    private volatile boolean active;
    private volatile boolean resting;
    private volatile boolean finished;
    private volatile boolean interrupted;

    /** @param source null if another process fetches */
    CopyRunner(String channel, RelayLog relay, @Nullable FetchPlan source, ApplierControl applierControl) {
        this.channel = channel;
        this.relay = relay;
        this.source = source;
        this.applierControl = applierControl;
        sign = relay.folder().resolve(Stage.SQL.fileName("copy"));
    }

    /** For an applier that has no source at hand, and so cannot copy. */
    static void withoutSource(Applier applier, EventLog log, boolean isNew) {
        try {
            if (isNew) {
                CopyNeeds.startChannel(applier.channelTarget(), false);
            }
            note(
                    applier,
                    log,
                    requireNoCopy(
                            CopyNeeds.of(applier.channelTarget()),
                            applier.hasAnswerLapsed()
                                    ? ApplierOptions.InDoubt.STOP
                                    : applier.channelTarget().options().inDoubt()));
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the record of the copy", e);
        }
    }

    private static CopyNeeds.Need requireNoCopy(CopyNeeds.Need need, ApplierOptions.InDoubt answer) {
        if (need == CopyNeeds.Need.COPY) {
            throw new StopException(
                    "The channel's first copy is not finished, or its filters are wider than they were for that copy.",
                    "Use baton run with these filters until it has finished its copy.");
        } else if (need == CopyNeeds.Need.WIDENING && answer != ApplierOptions.InDoubt.APPLIED) {
            throw new StopException(
                    "The channel's filters are wider than they were, or its routes or rules on rows and columns have changed, so the target may lack rows.",
                    "Use baton run with these options until it has copied them. If the target is right already, go on with --in-doubt=applied.");
        }
        return need == CopyNeeds.Need.WIDENING ? CopyNeeds.Need.NOTE : need;
    }

    private static void note(Applier applier, EventLog log, CopyNeeds.Need need) throws SQLException {
        Checkpoint owned = need == CopyNeeds.Need.NOTE ? applier.own(log) : null;
        if (owned != null) {
            CopyNeeds.noteRules(applier.channelTarget(), owned);
        }
    }

    /** Reads what the target needs. It comes before the IO stage starts, and after each lost connection. */
    void prepare(Applier applier, boolean isNew, ApplierOptions.InDoubt answer) {
        ChannelTarget channelTarget = applier.channelTarget();
        Copier next = source == null ? null : new Copier(channel, source.source(), source.copy());
        try {
            if (isNew) {
                boolean copies = startsWithCopy();
                if (copies && next != null) {
                    next.check(channelTarget);
                    OwnerOnly.file(sign);
                } else if (!copies) {
                    Files.deleteIfExists(sign);
                }
                CopyNeeds.startChannel(channelTarget, copies);
            }
            need = CopyNeeds.of(channelTarget);
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the record of the copy", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (next == null) {
            need = requireNoCopy(need, answer);
        } else if (need.readsSource()) {
            relay.demand().goBeyondGoal();
            // One that a lost connection has cut short keeps its counts.
            copier = active && !interrupted ? copier : next;
            interrupted = false;
            finished = false;
        }
        active = need.readsSource();
        prepared = true;
    }

    private boolean startsWithCopy() {
        Start start = source == null ? null : source.start();
        if (start instanceof Start.Copy) {
            return true;
        }
        return relay.isStarted() ? Files.exists(sign) : source != null && start == null;
    }

    /** Returns the log for the applier to go on with, or null if the channel was told to end before. */
    @Nullable
    EventLog run(Applier applier, EventLog log, ApplierOptions.InDoubt answer, CopyQuota quota)
            throws InterruptedException {
        Copier current = copier;
        try {
            if (source == null || current == null || !need.readsSource()) {
                note(applier, log, need);
                return rest(log);
            }
            boolean untilCaughtUp = source.options().untilCaughtUp();
            Checkpoint owned = applier.own(log);
            finished = owned != null
                    && current.run(
                            new Host(applier, owned, log, answer, quota),
                            untilCaughtUp ? PATIENCE_UNTIL_CAUGHT_UP : PATIENCE);
            if (!finished) {
                return null;
            }
            LOG.info(
                    "Channel {} has finished its copy: {}",
                    channel,
                    current.status().total());
            applier.raiseCheckpoint();
            active = false;
            return rest(log);
        } catch (SQLException e) {
            throw TargetErrors.stop("Noting the filters", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A copy has had the IO stage go beyond its goal, so the log would have no end. */
    private EventLog rest(EventLog log) {
        return copier != null && source != null && source.options().untilCaughtUp() ? relay.readerUntilNow() : log;
    }

    /** Whether a copy is under way, which may yet read any of the relay log. */
    boolean isActive() {
        return active;
    }

    boolean isResting() {
        return resting;
    }

    void describe(StatusValues notes) {
        if (!prepared) {
            // What the last process knew stands.
            return;
        }
        Copier current = copier;
        CopyStatus status = current == null ? null : current.status();
        notes.set(StatusField.COPY_STATE, status == null ? "" : active ? StageStatus.COPYING : "Done");
        notes.set(StatusField.COPY_PROGRESS, status == null ? "" : active ? status : status.total());
        notes.set(StatusField.COPY_ROWS, status == null ? 0 : status.rows());
        notes.set(StatusField.COPY_RATE, status == null || !active ? 0 : status.rowsPerSecond());
        notes.set(
                StatusField.COPY_SECONDS_LEFT,
                status == null || !active ? 0 : Objects.requireNonNullElse(status.secondsLeft(), 0L));
    }

    void report(StageOutcomes outcomes) {
        Copier current = copier;
        if (current != null) {
            outcomes.copied(channel, current.status(), finished, current.omissions());
        }
    }

    void interrupt() {
        interrupted = true;
        Copier current = copier;
        if (current != null) {
            current.stop();
        }
    }

    private final class Host implements CopyHost {
        private final Applier applier;
        private final EventLog log;
        private final ApplierOptions.InDoubt answer;
        private final Checkpoint owned;
        private final CopyQuota quota;

        Host(Applier applier, Checkpoint owned, EventLog log, ApplierOptions.InDoubt answer, CopyQuota quota) {
            this.applier = applier;
            this.quota = quota;
            this.log = log;
            this.answer = answer;
            this.owned = owned;
        }

        @Override
        public ChannelTarget channelTarget() {
            return applier.channelTarget();
        }

        @Override
        public Checkpoint owned() {
            // Each attempt at the copy starts by asking for this.
            channelTarget().store().requireConnected();
            return owned;
        }

        @Override
        public ApplierOptions.InDoubt answer() {
            return answer;
        }

        @Override
        public EventLog log() {
            return log;
        }

        @Override
        public Position received() {
            return relay.received();
        }

        @Override
        public void needLog(boolean waiting) {
            relay.demand().goBeyondLimit(waiting);
        }

        @Override
        public boolean apply(EventLog boundedLog, EventFilter eventFilter, boolean paced) {
            ApplierControl applyControls = paced ? applierControl : new ApplierControl();
            if (!paced) {
                applyControls.give(new ApplyControls(
                        RateLimits.FULL,
                        false,
                        List.of(),
                        List.of(),
                        applierControl.applyControls().skips()));
            }
            return applier.runThrough(eventFilter, applyControls, boundedLog, answer)
                    && applyControls.activity().kind() != Activity.Kind.ENDED;
        }

        @Override
        public boolean beginRound(int threads, BooleanSupplier dismissed) throws InterruptedException {
            return quota.beginCopy(threads, channelTarget().target().facts().maxConnections(), dismissed);
        }

        @Override
        public void endRound(int threads) {
            quota.endCopy(threads);
        }

        @Override
        public boolean isPaused() {
            return applierControl.applyControls().paused();
        }

        @Override
        public boolean rests() {
            resting = isPaused();
            return resting;
        }
    }
}
