package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import org.junit.jupiter.api.Test;

class BatchingIT extends OnAReplica {
    @Test
    void aBacklogTakesFewCommitsOnATargetWithDefaultSettings() {
        insert(1, 500);
        Baton.fetchAll(source, relayDir);
        command("apply", "--target=" + target.url(), "--until-caught-up").assertSuccess();
        assertThat(count()).isEqualTo("500");
        assertThat(Long.parseLong(target.value("SELECT sequence_number FROM baton.checkpoint")))
                .isLessThan(50);
    }
}
