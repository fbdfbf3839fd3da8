package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.ControlStoreResult;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.SharedControls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a folder's controls and the target's equal, whatever the stages are doing, and also for a standby. So each of
 * them can make up for the loss of the others.
 */
final class ControlExchange {
    private static final Logger LOG = LoggerFactory.getLogger(ControlExchange.class);

    private final ApplyPlan plan;
    private final Path folder;
    private final ControlFile file;
    private @Nullable ControlStoreResult written;

    ControlExchange(ApplyPlan plan, Path folder) {
        this.plan = plan;
        this.folder = folder;
        file = new ControlFile(folder);
    }

    /** Returns what the target held before, if that could be read. */
    synchronized Optional<Controls> run(Connection connection) {
        long tried = generation();
        Controls stored = null;
        try {
            ControlRow row = new ControlRow(connection, plan.options().channel());
            SharedControls shared = new SharedControls(row);
            stored = shared.read();
            Controls merged = file.merge(stored);
            // Nothing is left on a server that a failed start has named by mistake.
            if (merged.generation() == 0 || (merged.saysTheSameAs(stored) && isRecordedAsStored(merged))) {
                record(merged.generation(), "");
            } else if (row.checkpoint() != null) {
                record(shared.exchange(file).generation(), "");
            } else {
                record(tried, "the channel has no checkpoint there yet");
            }
        } catch (SQLException e) {
            record(tried, TargetErrors.reason(e));
        } catch (StopException e) {
            record(tried, e.summary());
        } catch (IOException e) {
            record(tried, e.toString());
        }
        return Optional.ofNullable(stored);
    }

    private boolean isRecordedAsStored(Controls controls) {
        return new ControlStoreResult(controls.generation(), "", plan.target()).equals(written);
    }

    synchronized void miss(SQLException cause) {
        record(generation(), TargetErrors.reason(cause));
    }

    private long generation() {
        try {
            return file.read().generation();
        } catch (StopException unusable) {
            return 0;
        }
    }

    private void record(long generation, String failure) {
        ControlStoreResult result = new ControlStoreResult(generation, failure, plan.target());
        if (Files.isDirectory(folder)
                && (generation > 0 || failure.isEmpty())
                && !(result.equals(written) && ControlStoreResult.isIn(folder))) {
            try {
                result.write(folder);
                written = result;
            } catch (IOException e) {
                LOG.debug("A command that finds no result confirms nothing", e);
            }
        }
    }
}
