package dev.baton.admin;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.ControlStoreResult;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.SharedControls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.Servers;
import dev.baton.channel.status.StageLock;
import dev.baton.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Sees to it that a command's order is on the target, where every baton finds it. A process that runs from the folder
 * stores it. Without one, the command does, if it has a login.
 */
final class ControlConfirmation {
    private static final Duration POLL = Duration.ofMillis(50);

    /** A standby passes an order on within this time, and a process that has ended frees its lease. */
    private static final Duration MOMENT = Duration.ofSeconds(1);

    /**
     * @param holds whether the order holds for whichever baton runs the channel, from now on
     * @param words what there is to say about that, or empty
     */
    record Verdict(boolean holds, String words) {
        static final Verdict STORED = new Verdict(true, "");
    }

    private final Settings settings;
    private final String channel;
    private final Path folder;
    private final Controls ordered;

    ControlConfirmation(Settings settings, String channel, Controls ordered) {
        this.settings = settings;
        this.channel = channel;
        this.ordered = ordered;
        folder = Channels.relayDir(settings).resolve(channel);
    }

    Verdict await(BooleanSupplier timeIsUp) throws IOException {
        while (StageLock.isHeld(folder, Stage.SQL)) {
            ControlStoreResult receipt = ControlStoreResult.read(folder);
            if (receipt.generation() >= ordered.generation()) {
                return receipt.failure().isEmpty() ? unlessOverruled(Verdict.STORED) : notStored(receipt.failure());
            } else if (timeIsUp.getAsBoolean()) {
                return notStored("the running baton has not got to it");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        ServerAddress target = new Servers(settings)
                .target(channel)
                .orElse(ControlStoreResult.read(folder).target());
        if (target != null) {
            return store(target);
        } else if (!wasApplied()) {
            return onlyFetched();
        }
        for (long start = System.nanoTime(); isWithinMoment(start); LockSupport.parkNanos(POLL.toNanos())) {
            ControlStoreResult receipt = ControlStoreResult.read(folder);
            if (receipt.generation() >= ordered.generation()) {
                return receipt.failure().isEmpty() ? unlessOverruled(passedOn()) : notStored(receipt.failure());
            }
        }
        return notStored("no process runs from this folder, and the command has no login there");
    }

    private Verdict store(ServerAddress target) throws IOException {
        try (Connection connection = target.connect(target.readTimeout())) {
            ControlRow row = new ControlRow(connection, channel);
            Checkpoint checkpoint = row.checkpoint();
            if (checkpoint == null) {
                return wasApplied() ? notStored(target + " does not know the channel") : onlyFetched();
            }
            row.createTable();
            new SharedControls(row).exchange(new ControlFile(folder));
            if (ordered.comesTooLateAt(checkpoint.position())) {
                return new Verdict(
                        false,
                        "Too late: the target of channel " + channel + " is at " + checkpoint.position()
                                + ", further than this relay folder knows.");
            }
            for (long start = System.nanoTime(); row.isChannelRun(); LockSupport.parkNanos(POLL.toNanos())) {
                if (!isWithinMoment(start)) {
                    return unlessOverruled(StageLock.isHeld(folder, Stage.SQL) ? Verdict.STORED : passedOn());
                }
            }
            return unlessOverruled(Verdict.STORED);
        } catch (SQLException e) {
            return notStored(TargetErrors.reason(e));
        } catch (StopException e) {
            return notStored(e.summary());
        }
    }

    private boolean wasApplied() {
        return Files.exists(folder.resolve(Stage.SQL.fileName("lock")));
    }

    private static boolean isWithinMoment(long startNanos) {
        return System.nanoTime() - startNanos < MOMENT.toNanos();
    }

    private Verdict onlyFetched() {
        return new Verdict(
                true,
                "Channel " + channel + " has no target yet. The order is for this relay folder, and goes to the target"
                        + " when the folder is first applied.");
    }

    private Verdict passedOn() {
        return new Verdict(
                false,
                "Another baton runs channel " + channel + ". The order is on the target, and that baton takes it on"
                        + " within a second. To wait until it has obeyed, give the command on its relay folder.");
    }

    private Verdict notStored(String why) {
        return new Verdict(
                false,
                "The order for channel " + channel + " is not on the target: " + why.replaceFirst("\\.$", "")
                        + ". It holds for a baton with this relay folder, which stores it there as soon as it can, and"
                        + " until then for no other. To confirm it, repeat the command when the target takes writes,"
                        + " with --target or --config if no baton runs from this folder.");
    }

    private Verdict unlessOverruled(Verdict verdict) {
        return ordered.isOverruledIn(new ControlFile(folder).read())
                ? new Verdict(
                        false,
                        "A later command for channel " + channel + ", by the clock of its machine, has replaced this"
                                + " order. Repeat it if it is to hold.")
                : verdict;
    }
}
