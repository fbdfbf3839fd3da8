package dev.baton.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusFileTest {
    @TempDir
    Path relayDir;

    @Test
    void aRestartKeepsThePositionAndForgetsTheError() throws IOException {
        try (StatusFile status = new StatusFile(relayDir.resolve("eu"), Stage.SQL)) {
            status.setPosition(new Position(GtidSet.parse(""), "binlog.000007", 120));
            status.setStop(new StopException(1032, "No row in `é`.", "Add it."));
        }
        assertThat(StatusFile.read(relayDir, "eu"))
                .containsEntry(StatusField.SQL_RUNNING, "No")
                .containsEntry(StatusField.SQL_ERRNO, "1032")
                .containsEntry(StatusField.SQL_ERROR, "error 1032: No row in `é`.\n  Add it.");

        try (StatusFile status = new StatusFile(relayDir.resolve("eu"), Stage.SQL)) {
            status.setRunning(StatusFile.YES);
            status.save();

            assertThat(StatusFile.read(relayDir, "eu"))
                    .containsEntry(StatusField.SQL_RUNNING, "Yes")
                    .containsEntry(StatusField.IO_RUNNING, "No")
                    .containsEntry(StatusField.SQL_ERROR, "")
                    .containsEntry(StatusField.EXECUTED_OFFSET, "120");
        }
    }

    @Test
    void aStageRunsOnlyOnceInAFolder() throws IOException {
        StatusFile first = new StatusFile(relayDir, Stage.SQL);
        try (first) {
            assertThatThrownBy(() -> new StatusFile(relayDir, Stage.SQL)).hasMessageContaining("already running");
            assertThat(StageLock.isHeld(relayDir, Stage.SQL)).isTrue();
        }
        assertThat(StageLock.isHeld(relayDir, Stage.SQL)).isFalse();
    }
}
