package dev.baton.lab;

import dev.baton.admin.ChannelFolder;
import dev.baton.applier.support.Threads;
import dev.baton.applier.write.Progress;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code baton run} on a thread of this process. Its positions come from the relay log and from the checkpoint on the
 * target, which are never out of date.
 */
final class BatonLabReplica implements LabReplica {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);

    private final ChannelFolder folder;
    private final Connection target;

    private final RelayLog relay;
    private final StringWriter complaints = new StringWriter();
    private final Thread thread;

    BatonLabReplica(Scenario.Baton variant, LabServers servers, Lab lab) throws SQLException {
        folder = new ChannelFolder(servers.scratch.resolve("relay"), servers.channel, lab.clock());
        target = servers.target.connect();
        relay = folder.openRelayLog();
        List<String> command = new ArrayList<>(List.of("run", "--start=latest", "--relay-dir=" + folder.relayDir()));
        command.addAll(servers.runOptions());
        command.addAll(variant.options());
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        thread = Threads.startDaemon(
                "lab-replica",
                () -> lab.commands().run(nowhere, new PrintWriter(complaints), command.toArray(String[]::new)));
    }

    @Override
    public @Nullable Progress progress() throws SQLException {
        Checkpoint checkpoint = new ControlRow(target, folder.name()).checkpoint();
        return checkpoint == null ? null : new Progress(relay.received(), checkpoint.position());
    }

    @Override
    public @Nullable String failure() throws IOException {
        boolean ended = !thread.isAlive();
        String complaint = complaints.toString();
        if (!ended && (complaint.isEmpty() || !hasStopped())) {
            return null;
        }
        // The commands to go on with mean nothing here, since the trial's channel is about to be removed.
        return complaint
                .replaceFirst("^\\S+ \\S+ \\[[\\w-]+] ERROR ", "")
                .replaceAll("(?s)\n *(Or discard the whole|Then go on with).*", "")
                .strip();
    }

    private boolean hasStopped() throws IOException {
        ChannelStatus status = folder.status();
        return Stream.of(status.io(), status.sql()).anyMatch(stage -> stage.state() == ChannelState.STOPPED);
    }

    @Override
    public void close() throws SQLException {
        thread.interrupt();
        // Its schema is dropped next, so it must have ended also when the lab is being interrupted.
        boolean interrupted = Thread.interrupted();
        try (target;
                relay) {
            thread.join(STOP_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
