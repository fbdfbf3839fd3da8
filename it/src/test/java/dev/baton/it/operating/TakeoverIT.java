package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.channel.status.ChannelState;
import dev.baton.it.harness.BatonProcess;
import org.junit.jupiter.api.Test;

class TakeoverIT extends OnAReplica {
    @Test
    void aStandbyThatIsDisplacedStandsByAgainAndThenReturns() {
        try (BatonProcess standby =
                BatonProcess.start(servers.runCommand(relayDir, "--standby", "--log-format=json"))) {
            insert(1, 1);
            target.awaitValue(IDS, "1");
            servers.catchUp().assertSuccess();
            insert(2, 2);
            target.awaitValue(IDS, "1; 2");
            assertThat(standby.terminate().assertSuccess().err())
                    .containsSubsequence(
                            "takes it over",
                            "\"level\":\"WARN\",\"channel\":\"default\",\"message\":\"Another baton has taken over",
                            "stands by",
                            "takes it over")
                    .doesNotContain("ERROR");
        }
    }

    @Test
    void oneThatIsNoStandbyFreesTheLockAndTakesItBackWhenItIsResumed() {
        String held = "SELECT " + ChannelLock.isHeld("default");
        start();
        awaitCaughtUp();
        servers.catchUp().assertSuccess();
        insert(1, 1);
        awaitSql(ChannelState.STOPPED);
        target.awaitValue(held, "0");

        follow("resume");
        target.awaitValue(IDS, "1");
        target.awaitValue(held, "1");
    }
}
