package dev.baton.channel.control;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.ControlRow;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A channel's controls on the target, through which they reach every baton that runs it. */
public record SharedControls(ControlRow row) {
    public SharedControls(Connection target, String channel) {
        this(new ControlRow(target, channel));
    }

    public Controls read() throws SQLException, IOException {
        return decode(row.read());
    }

    /** Gives the file and the target each other's later commands. Returns what both then hold. */
    public Controls exchange(ControlFile file) throws SQLException, IOException {
        while (true) {
            String text = row.read();
            Controls stored = decode(text);
            Controls merged = file.merge(stored);
            if (merged.saysTheSameAs(stored) || row.replace(text, ControlText.encode(merged))) {
                return merged;
            }
        }
    }

    /** Changes the target's controls first. Each folder gets the change at its next exchange. */
    public Controls update(Clock clock, UnaryOperator<Controls> change) throws SQLException, IOException {
        while (true) {
            String text = row.read();
            Controls changed = change.apply(decode(text).next(clock));
            if (row.replace(text, ControlText.encode(changed))) {
                return changed;
            }
        }
    }

    /** For after a reset, so that no other folder brings the forgotten controls back. */
    public void keepLifted(Controls forgotten, Clock clock) throws SQLException, IOException {
        if (!forgotten.stamps().isEmpty()) {
            row.replace(row.read(), ControlText.encode(forgotten.lifted(clock)));
        }
    }

    private Controls decode(@Nullable String text) throws IOException {
        try {
            return text == null ? Controls.NONE : ControlText.decode(text);
        } catch (IllegalArgumentException e) {
            throw new StopException(
                    "Cannot use the row of channel " + row.channel() + " in baton.control on the target, which may hold"
                            + " a delay or a pause: " + e.getMessage() + ".",
                    "Delete that row, and start baton from the relay folder that it last ran with.");
        }
    }
}
