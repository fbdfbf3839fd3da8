package dev.baton.admin.remote;

import dev.baton.admin.ChannelFolder;
import dev.baton.admin.ControlCommands;
import dev.baton.admin.RepairCommand;
import dev.baton.admin.SkipCommand;
import dev.baton.admin.StatusCommand;
import dev.baton.admin.WaitCommand;
import dev.baton.applier.support.Clock;
import dev.baton.config.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;

/** The commands that act on a channel's relay folder, and so can also be sent to the worker that has it. */
public enum ChannelCommand {
    STATUS,
    PAUSE,
    RESUME,
    SET,
    SKIP,
    REPAIR,
    WAIT;

    /** @param showsStatements whether the reader may see the text of statements that the rules leave out */
    public int runOnFolder(
            Settings settings,
            List<String> operands,
            boolean showsStatements,
            PrintWriter out,
            PrintWriter err,
            Clock clock)
            throws IOException {
        return switch (this) {
            case STATUS -> new StatusCommand(settings, out, clock).run();
            case PAUSE -> new ControlCommands(settings, out, clock).pause();
            case RESUME -> new ControlCommands(settings, out, clock).resume();
            case SET -> new ControlCommands(settings, out, clock).set();
            case SKIP ->
                new SkipCommand(settings, ChannelFolder.one(settings, clock), showsStatements, out).run(operands);
            case REPAIR -> new RepairCommand(settings, ChannelFolder.one(settings, clock), out, err).run(operands);
            case WAIT -> new WaitCommand(settings, out, err, clock).run();
        };
    }
}
