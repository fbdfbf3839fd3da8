package dev.baton.admin;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Deadline;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.control.ControlStoreResult;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.SharedControls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.Servers;
import dev.baton.config.Settings;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that a command's change is on the target, where every baton finds it. A process that runs from the folder
 * stores it. Without one, the command does, if it has a login.
 */
record ControlConfirmation(Settings settings, ChannelFolder channel, Controls changed) {

    /** A standby passes a change on within this time, and a process that has ended frees its lock. */
    private static final Duration MOMENT = Duration.ofSeconds(1);

    /**
     * @param holds whether the change holds for whichever baton runs the channel, from now on
     * @param words what there is to say about that, or empty
     */
    record Verdict(boolean holds, String words) {
        static final Verdict STORED = new Verdict(true, "");
    }

    Verdict await(Deadline deadline) throws IOException {
        while (Stage.SQL.runsIn(channel.path())) {
            Verdict verdict = fromResultFile(Verdict.STORED);
            if (verdict != null) {
                return verdict;
            } else if (!deadline.pause()) {
                return notStored("the running baton has not got to it");
            }
        }
        ServerAddress target = new Servers(settings)
                .target(channel.name())
                .orElse(ControlStoreResult.read(channel.path()).target());
        if (target != null) {
            return store(target);
        } else if (!Stage.SQL.hasRunIn(channel.path())) {
            return onlyFetched();
        }
        Deadline moment = new Deadline(channel.clock(), MOMENT);
        Verdict verdict;
        do {
            verdict = fromResultFile(passedOn());
        } while (verdict == null && moment.pause());
        return verdict != null
                ? verdict
                : notStored("no process runs from this folder, and the command has no login there");
    }

    /** Null until a process has tried to store the change. */
    private @Nullable Verdict fromResultFile(Verdict ifStored) throws IOException {
        ControlStoreResult result = ControlStoreResult.read(channel.path());
        if (result.generation() < changed.generation()) {
            return null;
        }
        return result.failure().isEmpty() ? unlessOverruled(ifStored) : notStored(result.failure());
    }

    private Verdict store(ServerAddress target) throws IOException {
        try (Connection connection = target.connectWithTimeout()) {
            ControlRow row = new ControlRow(connection, channel.name());
            Checkpoint checkpoint = row.checkpoint();
            if (checkpoint == null) {
                return Stage.SQL.hasRunIn(channel.path())
                        ? notStored(target + " does not know the channel")
                        : onlyFetched();
            }
            row.createTable();
            new SharedControls(row).exchange(channel.controlFile());
            if (changed.comesTooLateAt(checkpoint.position())) {
                return new Verdict(
                        false,
                        "Too late: the target of channel " + channel + " is at " + checkpoint.position()
                                + ", further than this relay folder knows.");
            }
            Deadline moment = new Deadline(channel.clock(), MOMENT);
            while (row.isChannelRun()) {
                if (!moment.pause()) {
                    return unlessOverruled(Stage.SQL.runsIn(channel.path()) ? Verdict.STORED : passedOn());
                }
            }
            return unlessOverruled(Verdict.STORED);
        } catch (SQLException e) {
            return notStored(TargetErrors.reason(e));
        } catch (StopException e) {
            return notStored(e.summary());
        }
    }

    private Verdict onlyFetched() {
        return new Verdict(
                true,
                "Channel " + channel + " has no target yet. The change is for this relay folder, and goes to the target"
                        + " when the folder is first applied.");
    }

    private Verdict passedOn() {
        return new Verdict(
                false,
                "Another baton runs channel " + channel + ". The change is on the target, and that baton takes it on"
                        + " within a second. To wait until it has obeyed, give the command on its relay folder.");
    }

    private Verdict notStored(String why) {
        return new Verdict(
                false,
                "The change for channel " + channel + " is not on the target: " + why.replaceFirst("\\.$", "")
                        + ". It holds for a baton with this relay folder, which stores it there as soon as it can, and"
                        + " until then for no other. To confirm it, repeat the command when the target takes writes,"
                        + " with --target or --config if no baton runs from this folder.");
    }

    private Verdict unlessOverruled(Verdict verdict) {
        return changed.isOverruledIn(channel.controlFile().read())
                ? new Verdict(
                        false,
                        "A later command for channel " + channel + ", by the clock of its machine, has replaced this"
                                + " change. Repeat it if it is to hold.")
                : verdict;
    }
}
