package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A channel that starts again with other options than it has run under. */
class ChangedRulesIT {
    private static final String EARLIEST = "--start=earliest";
    private static final String WITHOUT_T = "--replicate-ignore-table=app.t";
    private static final String CHANGED = "have changed for [app.t]";

    private final Channel channel = Channel.on(Topology.fresh());
    private final Server source = channel.source();
    private final Server target = channel.target();

    ChangedRulesIT() {
        source.logRowMetadata("FULL");
        source.run("""
                CREATE DATABASE app; USE app;
                CREATE TABLE t (id INT PRIMARY KEY, v INT); CREATE TABLE u (id INT);
                INSERT INTO t VALUES (1, 1), (2, 2); INSERT INTO u VALUES (1)""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--keep-rows=app.t: id = 1", "--ignore-column=app.t.v", "--ignore-events=app.t:delete"})
    void aRuleThatIsLiftedNeedsANewCopy(String rule) {
        channel.catchUp(rule).assertSuccess();
        source.run("UPDATE app.t SET v = 3; INSERT INTO app.u VALUES (2)");
        channel.catchUp().assertStopped(CHANGED).assertStopped("drop or empty app.t");
        assertThat(channel.catchUp(rule).assertSuccess().out()).doesNotContain("copied");
        target.run("DROP TABLE app.t");
        source.run("DELETE FROM app.t WHERE id = 1; INSERT INTO app.u VALUES (3)");
        channel.catchUp().assertSuccess();
        channel.assertEqual();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theChildrenOfATableThatIsCopiedAgainStayRight(boolean unloggedCascades) {
        try (Server own = unloggedCascades
                ? Server.start(Topology.SOURCE_SERIES, List.of("--loose-innodb-native-foreign-keys=ON"))
                : null) {
            Channel used = own == null ? channel : new Channel(own, target, channel.relayDir());
            used.source().run("DROP DATABASE IF EXISTS app;" + Shop.CUSTOMERS_AND_ORDERS + """
                    INSERT INTO customers VALUES (1, 1, 0, NULL), (2, 2, 0, NULL); INSERT INTO orders VALUES (1, 1, 0), (2, 2, 0)""");
            used.catchUp("--ignore-events=shop.customers:update").assertSuccess();
            used.source().run("INSERT INTO shop.orders VALUES (3, 2, 0); DELETE FROM shop.customers WHERE id = 1");
            target.run("SET foreign_key_checks = 0; DROP TABLE shop.customers");
            if (unloggedCascades || !used.source().isAtLeast("9.7")) {
                used.catchUp().assertStopped("[shop.orders] would miss the cascades");
                target.run("TRUNCATE shop.orders");
            }
            used.catchUp().assertSuccess();
            used.assertEqual();
        }
    }

    @Test
    void aTargetThatWasPutRightByHandIsTakenAsItIs() {
        String rule = "--keep-rows=app.t: id = 1";
        channel.catchUp(EARLIEST).assertSuccess();
        channel.catchUp(rule).assertStopped(CHANGED);
        target.run("DELETE FROM app.t WHERE id = 2");
        source.run("UPDATE app.t SET v = 3");
        channel.catchUp(rule, "--in-doubt=applied").assertSuccess();
        channel.catchUp(rule).assertSuccess();
        assertThat(target.value("SELECT * FROM app.t")).isEqualTo("1, 3");
    }

    @Test
    void aChannelThatStartedFromTheLogCopiesWhatItsFiltersAndRoutesAdd() {
        channel.catchUp(EARLIEST, WITHOUT_T).assertSuccess();
        Baton.run("apply", "--target=" + target.url(), "--relay-dir=" + channel.relayDir(), "--until-caught-up")
                .assertStopped("filters are wider");
        source.run("UPDATE app.t SET v = 3; INSERT INTO app.u VALUES (2)");
        channel.catchUp(EARLIEST).assertSuccess();
        channel.assertEqual();

        source.run("UPDATE app.t SET v = 4");
        channel.catchUp("--route=app.t->app.moved").assertSuccess();
        assertThat(target.value("SELECT * FROM app.moved")).isEqualTo("1, 4; 2, 4");
        channel.catchUp().assertStopped(CHANGED);
    }

    @Test
    void aTableThatWasLeftOutForATimeIsCopiedAgain() {
        channel.catchUp(EARLIEST).assertSuccess();
        source.run("UPDATE app.t SET v = 3");
        channel.catchUp(WITHOUT_T).assertSuccess();
        channel.catchUp().assertStopped(CHANGED);
        target.run("TRUNCATE app.t");
        channel.catchUp().assertSuccess();
        channel.assertEqual();
    }
}
