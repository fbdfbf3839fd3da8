package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.admin.remote.CommandReceiver;
import dev.baton.applier.support.Clock;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.channel.status.ChannelState;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.Urls;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Baton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Commands that go through the target, to the receiver that a Connect task has. It needs no Kafka. */
class RemoteCommandsIT extends OnAReplica {
    @Test
    void theyWorkWithTheDocumentedGrantsAndEndWithTheirTask() {
        target.runUnlogged("CREATE DATABASE app; CREATE TABLE app.taken (id INT)");
        source.run("CREATE TABLE app.taken (id INT COMMENT 'not for the target')");
        start("--replica-skip-errors=1007");
        awaitSql(ChannelState.STOPPED);
        target.runUnlogged("""
                CREATE USER operator;
                GRANT SELECT, INSERT, DELETE ON baton.command TO operator;
                GRANT SELECT ON baton.checkpoint TO operator""");

        CommandReceiver receiver = receiver();
        try (receiver) {
            assertThat(remote("status").assertSuccess().out()).contains("Last_SQL_Errno: 1050");
            assertThat(remote("status", "--channel=other").err()).contains("It has: default.");
            assertThat(remote("status", "--watch").exitStatus()).isEqualTo(2);
            assertThat(remote("skip", "nonsense").exitStatus()).isEqualTo(2);
            assertThat(remote("skip", lastGtid()).assertSuccess().out())
                    .contains("1 statement", "baton resume --target=" + target.url() + " --channel=default")
                    .doesNotContain("not for the target");
            remote("resume").assertSuccess();
            insert(1, 1);
            remote("wait", "--gtids=" + lastGtid()).assertSuccess();
            assertThat(count()).isEqualTo("1");
            remote("set", "--source-delay=1h").assertSuccess();

            insert(2, 2);
            var waiting = Background.call(() -> remote("wait", "--gtids=" + lastGtid()));
            target.awaitValue("SELECT COUNT(worker) FROM baton.command", "1");
            receiver.close();
            waiting.join().assertStopped("went away during the command");
        }
        assertThat(target.value("SELECT COUNT(*) FROM baton.command")).isEqualTo("0");
    }

    private CommandReceiver receiver() {
        Settings settings = new Settings(
                List.of(
                        new Setting(Option.SOURCE, source.url(), "", ""),
                        new Setting(Option.TARGET, target.url(), "", ""),
                        new Setting(Option.RELAY_DIR, relayDir.toString(), "", "")),
                Map.of());
        ChannelPlan plan = new ChannelPlans(settings, Clock.SYSTEM)
                .withoutAskingServers(true)
                .get(0);
        return new CommandReceiver(Urls.parse(target.url()), settings, name -> plan, connection -> {}, Clock.SYSTEM);
    }

    private Baton.Result remote(String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        arguments.add("--target=" + target.url().replace("root", "operator"));
        return Baton.run(arguments);
    }
}
