package dev.baton.applier;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.engine.SqlStage;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Api;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.Progress;
import dev.baton.applier.write.checkpoint.Reconnected;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies a binary log to a target, exactly once: a second run with the same log applies nothing twice. It is the SQL
 * stage of one channel, for programs that embed it.
 */
@Api
public final class Applier implements AutoCloseable {
    private final ApplierControl control = new ApplierControl(Clock.SYSTEM);
    private final AppliedCounts counts = new AppliedCounts();
    private final ApplierOptions options;
    private final SqlStage stage;

    private Applier(ServerAddress target, ApplierOptions options) {
        this.options = options;
        stage = SqlStage.connect(target, options, control, counts);
    }

    /** Connects, checks that the options can work there, and creates the {@code baton} schema if it is missing. */
    public static Applier connect(ServerAddress target, ApplierOptions options) {
        return new Applier(target, options);
    }

    /**
     * Applies binlog or relay files, plain or gzipped, as {@link #apply(EventLog)} does.
     *
     * @throws StopException before anything is applied, unless the files are MySQL logs that follow one another
     */
    public void apply(List<Path> files) {
        apply(new LogFiles(files));
    }

    /**
     * Takes the channel over and applies the log until it ends or {@link #stop} is called. It waits for a target that is
     * away.
     *
     * @throws StopException with all before the transaction at fault committed
     */
    public void apply(EventLog log) {
        while (true) {
            try {
                stage.runThrough(EventFilter.OPEN, control, log, options.inDoubt());
                return;
            } catch (Reconnected e) {
                if (!stage.reconnect(() -> {})) {
                    return;
                }
            }
        }
    }

    /** Pauses or resumes it between two transactions. For any thread. */
    public synchronized void setPaused(boolean paused) {
        give(control.applyControls().pace(), paused);
    }

    /** Delays or caps it from the next transaction on. For any thread. */
    public synchronized void setLimits(RateLimits limits) {
        give(limits, control.applyControls().paused());
    }

    private void give(RateLimits limits, boolean paused) {
        control.give(new ApplyControls(limits, paused, List.of(), List.of(), List.of()));
    }

    /** What has been committed. Null until a log has been given. For any thread. */
    public @Nullable Progress progress() {
        return counts.progress();
    }

    /** Makes {@link #apply} return soon, with whole transactions committed. For any thread. */
    public void stop() {
        stage.stop();
    }

    @Override
    public void close() {
        stage.close();
    }
}
