package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StatusField;
import org.junit.jupiter.api.Test;

class DeferredLagIT extends OnAReplica {
    @Test
    void transactionsThatAreDeferredCountAsLagAlsoWithNoProcess() throws InterruptedException {
        source.run("""
                CREATE DATABASE s1; CREATE TABLE s1.t (id INT PRIMARY KEY, n INT);
                CREATE DATABASE s2; CREATE TABLE s2.t (id INT PRIMARY KEY, n INT)""");
        String route = "--route=s%.t->shop.t";
        start(route);
        source.run("ALTER TABLE s1.t MODIFY n VARCHAR(9); INSERT INTO s1.t VALUES (1, 'one')");
        awaitCaughtUp();
        ChannelStatus waiting = await(
                "it lags with no backlog",
                status -> status.backlog().next() == null && status.lag().applyMillis() > 1000);
        assertThat((Long) waiting.fields().get(StatusField.SECONDS_BEHIND)).isPositive();
        assertThat(waiting.sql().detail()).doesNotContain("has read all");

        command("wait", "--gtids=" + lastGtid(), "--wait=1").assertStopped("lacks");
        end();
        assertThat(status().lag().totalMillis()).isGreaterThan(1000);

        start(route);
        source.run("ALTER TABLE s2.t MODIFY n VARCHAR(9)");
        target.awaitValue("SELECT n FROM shop.t", "one");
        await("the lag is gone", status -> status.lag().totalMillis() == 0);
    }
}
