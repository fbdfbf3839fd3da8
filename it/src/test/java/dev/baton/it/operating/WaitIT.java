package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WaitIT extends OnAReplica {
    @Test
    void itReturnsOnlyWhenAReaderSeesTheWrite() {
        start("--latency=100ms");
        insert(1, 5);
        steer("wait", "--gtids=" + lastGtid(), "--wait=120");
        assertThat(count()).isEqualTo("5");

        insert(6, 25);
        steer("wait", "--caught-up", "--wait=120");
        assertThat(count()).isEqualTo("25");
    }

    @Test
    void itFailsWithTheReason() {
        start();
        awaitCaughtUp();
        steer("pause", "--stage=io");
        insert(1, 1);
        command("wait", "--caught-up", "--wait=2").assertStopped("after 2 s.\nChannel default: the IO stage is paused");
        command("wait", "--gtids=" + source.position().gtids(), "--wait=1").assertStopped("lacks " + lastGtid());

        target.runUnlogged("INSERT INTO app.t VALUES (1)");
        command("resume");
        command("wait", "--caught-up", "--wait=3600").assertStopped("the SQL stage is stopped: error 1062");
        assertThat(command("wait").exitStatus()).isEqualTo(2);
        assertThat(command("wait", "--gtids=nonsense").exitStatus()).isEqualTo(2);
    }

    @Test
    void whatACopyHasBroughtCountsOnceItIsFinished() {
        insert(1, 3);
        start("--start=copy");
        steer("wait", "--gtids=" + source.position().gtids(), "--wait=120");
        assertThat(count()).isEqualTo("3");
    }
}
