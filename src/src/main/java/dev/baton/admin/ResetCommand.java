package dev.baton.admin;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.channel.ChannelRows;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.SharedControls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.Servers;
import dev.baton.channel.setup.StageOptions;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.io.relay.LockFile;
import dev.baton.text.ExitStatus;
import dev.baton.text.Figures;
import dev.baton.text.Prompt;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reset command: after asking, forgets a channel in the relay folder and in the target's {@code baton} schema. */
public record ResetCommand(Settings settings, ChannelFolder channel, PrintWriter out, PrintWriter err) {
    /** A channel may be known only to the target: one that was fed from files, or whose relay folder is lost. */
    public static ResetCommand of(Settings settings, PrintWriter out, PrintWriter err, Clock clock) throws IOException {
        Set<String> chosen = Channels.chosen(settings);
        ChannelFolder channel = chosen.size() == 1
                ? new ChannelFolder(
                        Channels.relayDir(settings), chosen.iterator().next(), clock)
                : ChannelFolder.one(settings, clock);
        return new ResetCommand(settings, channel, out, err);
    }

    public int run() throws IOException {
        ChannelStatus status =
                ChannelStatus.channelsIn(channel.relayDir()).contains(channel.name()) ? channel.status() : null;
        ServerAddress target = new Servers(settings).target(channel.name()).orElse(null);
        if (target == null && (status == null || Stage.SQL.hasRunIn(channel.path()))) {
            throw new UsageException("Missing --target=URL, which holds the checkpoint of channel " + channel + ".");
        }
        if (Stage.IO.runsIn(channel.path()) || Stage.SQL.runsIn(channel.path())) {
            throw new StopException("A baton process runs channel " + channel + ".", "End it first.");
        }
        boolean deletesRows = settings.isOn(Option.DELETE_ROWS);
        if (deletesRows && target == null) {
            throw new UsageException("Missing --target=URL, from which --delete-rows deletes.");
        }
        try (Connection connection = target == null ? null : target.connect();
                ShardRemoval removal = deletesRows && target != null
                        ? new ShardRemoval(target, new StageOptions(settings).applierOptions(channel.name()))
                        : null) {
            return reset(
                    status, target, connection == null ? null : new ChannelRows(connection, channel.name()), removal);
        } catch (SQLException e) {
            throw TargetErrors.stop("Resetting channel " + channel, e);
        }
    }

    private int reset(
            @Nullable ChannelStatus status,
            @Nullable ServerAddress target,
            @Nullable ChannelRows onTarget,
            @Nullable ShardRemoval removal)
            throws IOException, SQLException {
        Map<String, Long> rows = new LinkedHashMap<>(onTarget == null ? Map.of() : onTarget.count());
        Long inherited = rows.remove(ChannelRows.INHERITED_RULES);
        if (status == null && rows.isEmpty()) {
            throw new UsageException(
                    "Neither " + channel.relayDir() + " nor " + target + " knows channel " + channel + ".");
        }
        List<ShardRemoval.Table> merged = removal == null ? List.of() : removal.plan();
        describe(status, target, rows);
        if (inherited != null) {
            out.println("It keeps " + Figures.counted(inherited, "row") + " of baton." + ChannelRows.INHERITED_RULES
                    + ", so that a table which has inherited rules still follows them in a new copy.");
        }
        describe(merged);
        if (!settings.isOn(Option.YES) && !Prompt.confirms(err, "the channel's name", channel.name())) {
            err.println("Nothing was changed. To reset without being asked, add --yes.");
            return ExitStatus.STOPPED;
        }
        forget(onTarget, status != null, removal == null ? Set.of() : ShardRemoval.NEEDED);
        if (removal != null && onTarget != null) {
            // Only now, since a channel that lacks rows must have no checkpoint to go on from.
            out.println("Deleted " + Figures.counted(removal.delete(), "row") + ".");
            onTarget.deleteAllBut(Set.of("control"));
        }
        out.println("Channel " + channel + " is reset. Its next run starts where --start says.");
        return ExitStatus.DONE;
    }

    private void describe(@Nullable ChannelStatus status, @Nullable ServerAddress target, Map<String, Long> rows) {
        out.println("This forgets channel " + channel + ":");
        if (status != null) {
            out.println("  Its relay log, status, pauses and settings in " + channel.path() + ".");
            if (status.backlog().next() != null) {
                Long count = status.backlog().transactions();
                out.println("  With them " + (count == null ? "transactions" : Figures.counted(count, "transaction"))
                        + " that the target lacks, and that the source may no longer have.");
            }
        }
        rows.forEach((table, count) -> out.println(
                "  " + Figures.counted(count, "row") + " of baton." + Printable.of(table) + " on " + target + "."));
        if (target != null && rows.isEmpty()) {
            out.println("  Nothing on " + target + ", which does not know this channel.");
        }
    }

    private void describe(List<ShardRemoval.Table> merged) {
        if (!merged.isEmpty()) {
            out.println("It also deletes the channel's rows from merged tables:");
        }
        merged.forEach(table -> out.println("  " + Figures.counted(table.rows(), "row") + " of "
                + Printable.of(table.definition().name().toString()) + "."));
        out.println((merged.isEmpty() ? "Replicated" : "Other") + " tables and their rows stay as they are.");
        out.flush();
    }

    /** In an order that leaves, if it is cut short, a channel which goes on rightly and keeps its delay. */
    private void forget(@Nullable ChannelRows rows, boolean hasFolder, Set<String> kept)
            throws IOException, SQLException {
        LockFile io = hasFolder ? Stage.IO.lock(channel.path()) : null;
        try (io) {
            LockFile sql = hasFolder ? Stage.SQL.lock(channel.path()) : null;
            try (sql) {
                if (rows != null) {
                    rows.lock();
                }
                channel.deleteRelayLog();
                if (rows != null) {
                    SharedControls shared = new SharedControls(rows.connection(), channel.name());
                    Controls forgotten = readable(shared);
                    rows.deleteAllBut(kept);
                    rows.connection().setAutoCommit(true);
                    shared.keepLifted(forgotten, channel.clock());
                }
                channel.deleteControlsAndStatus();
            }
        }
        if (hasFolder) {
            channel.deleteIfEmpty();
        }
    }

    private static Controls readable(SharedControls shared) throws IOException, SQLException {
        try {
            return shared.read();
        } catch (StopException damaged) {
            return Controls.NONE;
        }
    }
}
