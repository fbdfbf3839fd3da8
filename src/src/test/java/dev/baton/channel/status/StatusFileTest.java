package dev.baton.channel.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.TableCounts;
import dev.baton.channel.control.Stage;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusFileTest {
    @TempDir
    Path relayDir;

    @Test
    void aRestartKeepsThePositionAndForgetsTheError() throws IOException {
        try (StatusFile status = new StatusFile(relayDir.resolve("eu"), Stage.SQL, Clock.SYSTEM)) {
            status.values().setPosition(new Position(GtidSet.parse(""), "binlog.000007", 120));
            status.values().setStop(new StopException(1032, "No row in `é`.", "Add it."), "");
        }
        assertThat(ChannelStatus.read(relayDir, "eu", Clock.SYSTEM).fields())
                .containsEntry(StatusField.SQL_RUNNING, "No")
                .containsEntry(StatusField.SQL_ERRNO, 1032L)
                .containsEntry(StatusField.SQL_ERROR, "error 1032: No row in `é`.\n  Add it.");

        try (StatusFile status = new StatusFile(relayDir.resolve("eu"), Stage.SQL, Clock.SYSTEM)) {
            status.values().setState(ChannelState.RUNNING, "");
            status.save();
            assertThat(ChannelStatus.read(relayDir, "eu", Clock.SYSTEM).fields())
                    .containsEntry(StatusField.SQL_RUNNING, "Yes")
                    .containsEntry(StatusField.IO_RUNNING, "No")
                    .containsEntry(StatusField.SQL_ERROR, "")
                    .containsEntry(StatusField.EXECUTED_OFFSET, 120L);
        }
    }

    @Test
    void anyTableNameComesBackAsItWas() throws IOException {
        List<TableCounts.Count> tables = List.of(
                new TableCounts.Count(new TableName("a b,c", "<script>\n=1+1%é"), 3, 4),
                new TableCounts.Count(TableCounts.OTHERS, 5, 0));
        try (StatusFile status = new StatusFile(relayDir.resolve("eu"), Stage.SQL, Clock.SYSTEM)) {
            status.values().setTables(tables);
        }
        assertThat(ChannelStatus.read(relayDir, "eu", Clock.SYSTEM).tables()).isEqualTo(tables);
    }

    @Test
    void aStageRunsOnlyOnceInAFolder() throws IOException {
        StatusFile first = new StatusFile(relayDir, Stage.SQL, Clock.SYSTEM);
        try (first) {
            assertThatThrownBy(() -> new StatusFile(relayDir, Stage.SQL, Clock.SYSTEM))
                    .hasMessageContaining("already running");
            assertThat(Stage.SQL.runsIn(relayDir)).isTrue();
        }
        assertThat(Stage.SQL.runsIn(relayDir)).isFalse();
    }
}
