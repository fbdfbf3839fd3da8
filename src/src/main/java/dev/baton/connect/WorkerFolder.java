package dev.baton.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.admin.ChannelFolder;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.status.Unapplied;
import dev.baton.io.Folders;
import dev.baton.io.relay.LockFile;
import dev.baton.io.relay.RelayLog;
import java.io.Closeable;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task's hold on a channel's relay folder, {@code RELAY_DIR/connect-CONNECTOR/CHANNEL}. A folder that no task holds is
 * removed once the target has all of it: until then it may be the only copy of what the source has purged.
 */
final class WorkerFolder implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerFolder.class);
    private static final String PREFIX = "connect-";

    /** Beside the channels' folders, since a lock file that is deleted keeps nobody out. */
    private static final String LOCKS = ".tasks";

    /** Names the target that decides whether the folder is still needed. */
    private static final String MARK = "connect.target";

    private final ChannelFolder folder;
    private final LockFile lock;

    private WorkerFolder(ChannelFolder folder, LockFile lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Workers on one machine get the same option, so a frozen one may still hold the usual folder. Then the next is used. */
    static synchronized WorkerFolder take(Path root, String connector, String channel) throws IOException {
        String name = PREFIX + URLEncoder.encode(connector, UTF_8);
        WorkerFolder folder = tryTake(root.resolve(name), channel);
        for (int number = 2; folder == null; number++) {
            folder = tryTake(root.resolve(name + "~" + number), channel);
        }
        return folder;
    }

    private static @Nullable WorkerFolder tryTake(Path relayDir, String channel) throws IOException {
        Path locks = OwnerOnly.folder(OwnerOnly.folder(relayDir).resolve(LOCKS));
        try {
            return new WorkerFolder(
                    new ChannelFolder(relayDir, channel, Clock.SYSTEM),
                    LockFile.take(locks, channel, new StopException("A task has the folder.", "")));
        } catch (StopException held) {
            return null;
        }
    }

    /** What the channel has as its {@code --relay-dir}. */
    Path relayDir() {
        return folder.relayDir();
    }

    /** Before the channel starts. One that was reset must not go on from a relay log that it left here earlier. */
    void prepare(ApplyPlan plan) throws IOException {
        if (Files.exists(folder.path().resolve(MARK))) {
            try (Connection target = plan.target().connectWithTimeout()) {
                if (new ControlRow(target, folder.name()).checkpoint() == null) {
                    empty();
                }
            } catch (SQLException e) {
                throw TargetErrors.stop("Reading the checkpoint", e);
            }
        }
        // Without a target's name, it is never removed.
        Files.writeString(
                OwnerOnly.file(OwnerOnly.folder(folder.path()).resolve(MARK)),
                plan.purgesRelayLog() ? nameOf(plan.target()) : "");
    }

    private static String nameOf(ServerAddress target) {
        return target.host() + ":" + target.port();
    }

    /** Deletes what these targets have, in the folders that any connector's tasks have left behind. */
    static void removeLeftBehind(Path root, List<ServerAddress> targets) {
        try {
            for (Path folder : leftBehind(root)) {
                removeIfApplied(folder, targets);
            }
        } catch (IOException e) {
            LOG.warn("Cannot look for relay logs that were left in {}: {}", root, e.toString());
        }
    }

    private static List<Path> leftBehind(Path root) throws IOException {
        List<Path> left = new ArrayList<>();
        for (Path relayDir : Folders.list(root, PREFIX + "*")) {
            for (Path folder : Folders.list(relayDir, "*")) {
                if (Files.exists(folder.resolve(MARK))
                        && !LockFile.isHeld(relayDir.resolve(LOCKS), String.valueOf(folder.getFileName()))) {
                    left.add(folder);
                }
            }
        }
        return left;
    }

    private static void removeIfApplied(Path folder, List<ServerAddress> targets) {
        try {
            String mark = Files.readString(folder.resolve(MARK));
            ServerAddress target = targets.stream()
                    .filter(one -> nameOf(one).equals(mark))
                    .findFirst()
                    .orElse(null);
            if (target != null) {
                String channel = String.valueOf(folder.getFileName());
                try (Connection connection = target.connectWithTimeout()) {
                    removeApplied(folder, channel, new ControlRow(connection, channel).checkpoint());
                }
            }
        } catch (NoSuchFileException e) {
            LOG.debug("Another task has removed it", e);
        } catch (IOException | SQLException | StopException e) {
            LOG.warn("Cannot remove the relay log that was left in {}: {}", folder, e.toString());
        }
    }

    /** A task that starts meanwhile waits, or it would turn to another folder and fetch all again. */
    private static synchronized void removeApplied(Path folder, String channel, @Nullable Checkpoint checkpoint)
            throws IOException {
        try (WorkerFolder held = tryTake(Objects.requireNonNull(folder.getParent()), channel)) {
            if (held != null && Files.exists(folder.resolve(MARK)) && held.purgeBefore(checkpoint)) {
                held.empty();
                held.folder.deleteIfEmpty();
                LOG.info("Removed the relay log in {}, which the target no longer needs.", folder);
            }
        }
    }

    /** Returns true if the rest is not needed either. */
    private boolean purgeBefore(@Nullable Checkpoint checkpoint) throws IOException {
        try (RelayLog relay = RelayLog.open(folder.relayDir(), folder.name(), folder.clock())) {
            if (checkpoint == null || !relay.isStarted() || !relay.holds(checkpoint.position())) {
                return true;
            }
            relay.purgeBefore(checkpoint.position());
            try (Unapplied unapplied = new Unapplied(relay, checkpoint.position(), null)) {
                return unapplied.next() == null;
            }
        }
    }

    /** The target has the controls too. */
    private void empty() throws IOException {
        folder.deleteRelayLog();
        folder.deleteControlsAndStatus();
        Files.deleteIfExists(folder.path().resolve(MARK));
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
