package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.engine.SqlStage;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.support.Threads;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.StatusValues;
import dev.baton.copy.repair.RepairLog;
import dev.baton.copy.repair.RepairRequest;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.source.Copier;
import dev.baton.copy.source.CopyCheck;
import dev.baton.copy.source.CopyContext;
import dev.baton.copy.source.CopyLimits;
import dev.baton.copy.source.CopyQuota;
import dev.baton.copy.target.CopyNeeds;
import dev.baton.copy.target.TableRepairs;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.Start;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The stage before the applier: runs whatever copy a channel needs, and reports on it. */
final class CopyRunner {
    private static final Duration RETRY_TIME = Duration.ofHours(1);
    private static final Duration RETRY_TIME_UNTIL_CAUGHT_UP = Duration.ofSeconds(20);

    private static final String NO_SOURCE =
            "baton apply has no source to repair from. End it, start baton run, and repeat the command.";

    private final String channel;
    private final RelayLog relay;
    private final @Nullable FetchPlan source;
    private final ApplierControl applierControl;
    private final Clock clock;
    private final ControlFile controls;

    /** Exists if the relay log starts too late for any target but one that gets a copy. */
    private final Path markerFile;

    /** Null until the target has been asked. */
    private volatile CopyNeeds.@Nullable Need need;

    private volatile CopyLimits limits = CopyLimits.NONE;

    /** Whether a repair has been asked for, and is yet to be put on record. */
    private boolean repairDue;

    private CopyNeeds.Need withoutRepair = CopyNeeds.Need.NOTHING;

    /** The latest copy of this process. */
    private volatile @Nullable Copier copier;

    /** @param source null if another process fetches */
    CopyRunner(String channel, RelayLog relay, @Nullable FetchPlan source, ApplierControl applierControl, Clock clock) {
        this.channel = channel;
        this.relay = relay;
        this.source = source;
        this.applierControl = applierControl;
        this.clock = clock;
        controls = new ControlFile(relay.folder());
        markerFile = relay.folder().resolve(Stage.SQL.fileName("copy"));
    }

    /** For an applier that has no source at hand, and so cannot copy. */
    static void withoutSource(SqlStage applier, EventLog log, boolean isNew) {
        ChannelTarget target = applier.channelTarget();
        try {
            if (isNew) {
                CopyNeeds.startChannel(target, false);
            }
            ApplierOptions.InDoubt answer = applier.hasAnswerLapsed()
                    ? ApplierOptions.InDoubt.STOP
                    : target.options().inDoubt();
            Checkpoint owned =
                    CopyNeeds.of(target).withoutSource(answer) == CopyNeeds.Need.NOTE ? applier.own(log) : null;
            if (owned != null) {
                CopyNeeds.noteRules(target, owned);
            }
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the record of the copy", e);
        }
    }

    /** Reads what the target needs. It comes before the IO stage starts, and after each lost connection. */
    void prepare(SqlStage applier, boolean isNew, ApplierOptions.InDoubt answer) {
        CopyNeeds.Need found;
        try {
            if (isNew) {
                startChannel(applier.channelTarget());
            }
            found = CopyNeeds.of(applier.channelTarget());
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the record of the copy", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        repairDue = source != null && !found.readsSource() && controls.read().pendingRepair() != null;
        withoutRepair = found;
        found = repairDue ? CopyNeeds.Need.COPY : found;
        if (source != null && found.readsSource()) {
            relay.demand().goBeyondGoal();
            // One that a lost connection has cut short goes on, with its counts.
            if (copier == null || copier.isStopped() || !isActive()) {
                copier = new Copier(channel, source.source(), source.copy(), () -> limits, applierControl, clock);
            }
        }
        need = source == null ? found.withoutSource(answer) : found;
    }

    private void startChannel(ChannelTarget target) throws SQLException, IOException {
        Start start = source == null ? null : source.start();
        boolean copies = start instanceof Start.Copy
                || (relay.isStarted() ? Files.exists(markerFile) : source != null && start == null);
        if (!copies) {
            Files.deleteIfExists(markerFile);
        } else if (source != null) {
            CopyCheck.beforeStart(source.source(), target);
            OwnerOnly.file(markerFile);
        }
        CopyNeeds.startChannel(target, copies);
    }

    /** Returns the log for the applier to go on with, or null if the channel was told to end before. */
    @Nullable
    EventLog run(SqlStage applier, EventLog log, ApplierOptions.InDoubt answer, CopyQuota quota)
            throws InterruptedException {
        boolean untilCaughtUp = source != null && source.options().untilCaughtUp();
        boolean asked = repairDue;
        Checkpoint owned = applier.own(log);
        if (owned == null) {
            return null;
        }
        try {
            if (repairDue) {
                startRepair(applier.channelTarget(), owned);
            }
            if (need == CopyNeeds.Need.NOTE) {
                CopyNeeds.noteRules(applier.channelTarget(), owned);
            } else if (isActive()) {
                long repair = controls.read().lastRepair();
                try (RepairLog repairLog = new RepairLog(relay.folder(), repair)) {
                    CopyContext context = new CopyContext(applier, owned, relay, log, answer, quota, repairLog);
                    if (!requireNonNull(copier).run(context, untilCaughtUp ? RETRY_TIME_UNTIL_CAUGHT_UP : RETRY_TIME)) {
                        return null;
                    }
                    applier.raiseCheckpoint();

                    if (repair != 0 && repairLog.end() == null) {
                        repairLog.end("");
                    }
                }
                need = CopyNeeds.Need.NOTHING;
            }
        } catch (SQLException e) {
            throw TargetErrors.stop("Noting the filters", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // A copy has had the IO stage go beyond its goal, so the log would have no end.
        return (copier != null || asked) && untilCaughtUp ? relay.readerUntilNow() : log;
    }

    private void startRepair(ChannelTarget target, Checkpoint owned) throws SQLException, IOException {
        Controls now = controls.read();
        RepairRequest request = now.pendingRepair();
        boolean started;
        try (LiveSource live = new LiveSource(requireNonNull(source).source());
                RepairLog log = new RepairLog(relay.folder(), now.generation())) {
            started = request != null && new TableRepairs(target, live, log).start(request, owned);
        }
        controls.update(clock, old -> old.withRepairsStarted(now.generation()));
        repairDue = false;
        if (!started) {
            copier = null;
            need = withoutRepair;
        }
    }

    /** Returns whether the stage must start anew for the repair that these controls ask for, if any. */
    boolean takesRepair(Controls now) {
        if (isActive() || now.pendingRepair() == null) {
            return false;
        } else if (source == null) {
            try (RepairLog log = new RepairLog(relay.folder(), now.generation())) {
                log.end(NO_SOURCE);
                controls.update(clock, old -> old.withRepairsStarted(now.generation()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return source != null;
    }

    /** Answers {@code repair --dry-run}, if one is waiting, on connections and a thread of its own. */
    void answerDryRun(ApplyPlan plan) throws IOException {
        RepairLog log = RepairLog.ofDryRun(relay.folder());
        RepairRequest request = log.takeRequest();
        if (request != null && source == null) {
            log.end(NO_SOURCE);
        } else if (request != null && source != null) {
            Threads.startDaemon(channel + "-dry-run", () -> {
                try (LiveSource live = new LiveSource(source.source());
                        ChannelTarget target = CopyNeeds.connect(plan.target(), plan.options(), true)) {
                    new TableRepairs(target, live, log).dryRun(request);
                    log.end("");
                } catch (SQLException | IOException | RuntimeException e) {
                    log.end(StageOutcomes.asStop(e).getMessage());
                }
            });
        }
    }

    void limit(CopyLimits now) {
        limits = now;
    }

    /** Whether a copy is under way, which may yet read any of the relay log. */
    boolean isActive() {
        return need != null && need.readsSource();
    }

    boolean isPaused() {
        return copier != null && copier.isPaused();
    }

    void describe(StatusValues values) {
        // Until the target has been asked, what the last process knew is kept.
        if (need != null) {
            values.setCopy(copier == null ? null : copier.status(), isActive());
        }
    }

    void report(StageOutcomes outcomes) {
        if (copier != null) {
            outcomes.copied(channel, copier.status(), copier.isFinished(), copier.omissions());
        }
    }

    void interrupt() {
        if (copier != null) {
            copier.stop();
        }
    }
}
