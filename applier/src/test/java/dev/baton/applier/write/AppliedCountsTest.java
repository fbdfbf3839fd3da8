package dev.baton.applier.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.plan.SourceSessions;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.filters.TableName;
import org.junit.jupiter.api.Test;

class AppliedCountsTest {
    private static final TableName TABLE = new TableName("app", "t");

    private final AppliedCounts appliedCounts = new AppliedCounts();

    @Test
    void onlyCommitsThatArrivedCountWhetherOrNotTheirAnswerDid() {
        appliedCounts.restartAt(checkpoint(0));
        commit(1, 200);
        commit(2, 5);
        commit(3, 7);
        appliedCounts.note(TABLE, 9, 9);
        appliedCounts.confirm(checkpoint(1));
        appliedCounts.restartAt(checkpoint(2));
        commit(3, 1);
        appliedCounts.confirm(checkpoint(3));
        assertThat(appliedCounts.tables()).containsExactly(new TableCounts.Count(TABLE, 206, 412));
        assertThat(appliedCounts.progress())
                .isEqualTo(new Progress(checkpoint(3).position(), 3, 206, null));
    }

    @Test
    void tablesBeyondTheLimitShareOneLine() {
        for (int i = 0; i < 3 * TableCounts.MOST_TABLES; i++) {
            appliedCounts.note(new TableName("app", "t" + i), 1, 0);
        }
        appliedCounts.endTransaction();
        appliedCounts.seal(new Commit(checkpoint(1), null, 1, 0));
        appliedCounts.confirm(checkpoint(1));
        assertThat(appliedCounts.tables())
                .hasSize(TableCounts.MOST_TABLES + 1)
                .endsWith(new TableCounts.Count(TableCounts.OTHERS, 2L * TableCounts.MOST_TABLES, 0));
    }

    private void commit(long sequence, int events) {
        appliedCounts.startTransaction();
        for (int i = 0; i < events; i++) {
            appliedCounts.note(TABLE, 1, 2);
        }
        appliedCounts.endTransaction();
        appliedCounts.seal(new Commit(checkpoint(sequence), null, 1, events));
    }

    private static Checkpoint checkpoint(long sequence) {
        Position position = new Position(GtidSet.EMPTY, "binlog.000001", sequence);
        return new Checkpoint(new SourceIdentity("", 1), 1, sequence, position, 0, SourceSessions.NONE, null);
    }
}
