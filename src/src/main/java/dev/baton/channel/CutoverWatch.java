package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.SharedControls;
import dev.baton.channel.status.ChannelState;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a channel when it is cut over, and refuses one that was cut over before it started. */
final class CutoverWatch {
    private static final Logger LOG = LoggerFactory.getLogger(CutoverWatch.class);

    private final Channel channel;
    private volatile boolean seenBeforeCutover;

    CutoverWatch(Channel channel) {
        this.channel = channel;
    }

    static void refuseAfterCutover(Controls controls) {
        if (controls.cutover() != null) {
            throw refusal();
        }
    }

    private static StopException refusal() {
        return new StopException(
                "The channel has been cut over, so the application may be writing to the target.",
                "To replicate from this source again, first forget the channel with baton reset.");
    }

    /** Where there is a target, it decides: a folder may not have heard of a reset yet. */
    void lookAtTarget(Connection target) {
        try {
            obey(new SharedControls(target, channel.plan.name()).read());
        } catch (SQLException | IOException | StopException e) {
            LOG.debug("The next look may succeed", e);
        }
    }

    /** Only for a channel that has no target. */
    void lookAtFolder(Consumer<Controls> action) {
        if (channel.plan.apply() != null) {
            return;
        }
        Controls controls;
        try {
            controls = new ControlFile(channel.plan.folder()).read();
        } catch (StopException e) {
            LOG.debug("The IO stage reports a damaged file", e);
            return;
        }
        action.accept(controls);
    }

    void obey(Controls controls) {
        ChannelState state = channel.state();
        if (controls.cutover() == null) {
            seenBeforeCutover = true;
        } else if (state == ChannelState.STANDING_BY && !seenBeforeCutover) {
            channel.fail(refusal());
        } else if (state.canBecome(ChannelState.ENDING) && (seenBeforeCutover || state != ChannelState.STARTING)) {
            // One that is only starting is refused by its own thread.
            LOG.info("Channel {} has been cut over, and ends.", channel.plan.name());
            channel.end();
        }
    }
}
