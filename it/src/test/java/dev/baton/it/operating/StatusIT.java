package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.write.TableCounts;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.cli.Main;
import dev.baton.filters.TableName;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Session;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try")
class StatusIT extends OnAReplica {
    @Test
    void theFieldsAreThoseOfANativeReplica() {
        List<String> filters =
                List.of("--replicate-ignore-db=a", "--replicate-ignore-db=b", "--replicate-wild-ignore-table=c.%");
        NativeReplica replica = servers.nativeReplica();
        replica.follow(source, filters);
        start(filters.toArray(String[]::new));
        insert(1, 3);
        replica.await(source.position());
        Map<String, String> theirs = new LinkedHashMap<>();
        Await.until("it is idle", () -> {
            theirs.putAll(replica.status());
            return theirs.get("Replica_SQL_Running_State").contains("read all")
                    && theirs.get("Seconds_Behind_Source").equals("0");
        });
        awaitCaughtUp();
        Map<String, String> ours = new LinkedHashMap<>();
        await("baton is idle", status -> status.sql().detail().contains("read all"))
                .fields()
                .forEach((field, value) -> ours.put(field.label(), Objects.toString(value, "NULL")));

        assertThat(List.copyOf(ours.keySet())).startsWith(theirs.keySet().toArray(String[]::new));
        theirs.keySet()
                .removeIf(name -> name.matches("Relay_Log_.*|Channel_Name|Source_Info_File|.*Retry.*"
                        + "|Source_(Host|Port|SSL_Allowed)|Exec_Source_Log_Pos|Relay_Source_Log_File"));
        assertThat(ours).containsAllEntriesOf(theirs);
        assertThat(steer("status", "--json")).contains("\"SQL_Remaining_Delay\" : null", "\"Applied_Rows\" : 3");
        assertThat(steer("status")).contains("Seconds_Behind_Source: 0\n").containsPattern("app.t +3 +0");
    }

    @Test
    void lagClimbsWhileTheApplierIsBlockedAndAfterItsProcessIsGone() throws InterruptedException {
        start();
        awaitCaughtUp();
        try (Session lock = target.session()) {
            lock.run("LOCK TABLES app.t WRITE");
            insert(1, 1);
            String first = lastGtid();
            insert(2, 5);
            ChannelStatus blocked = await("it lags", status -> status.lag().applyMillis() > 1200);
            assertThat(blocked.backlog().transactions()).isEqualTo(5);
            assertThat(blocked.backlog().bytes())
                    .isEqualTo(blocked.io().position().offset()
                            - blocked.sql().position().offset());
            assertThat(blocked.fields()).containsEntry(StatusField.NEXT_TRANSACTION, first);
            assertThat((Long) blocked.fields().get(StatusField.SECONDS_BEHIND)).isPositive();
            command("pause", "--stage=sql", "--wait=1").assertStopped("still busy");
        }
        awaitSql(ChannelState.PAUSED);
        insert(6, 6);
        await("it is fetched", status -> status.io().transactions() == 8);
        end();

        long lag = status().lag().totalMillis();
        ChannelStatus down = await("it lags more", status -> status.lag().totalMillis() > lag + 100);
        assertThat(down.backlog().transactions()).isEqualTo(6 - Long.parseLong(count()));
        assertThat(down.fields()).containsEntry(StatusField.SECONDS_BEHIND, null);
    }

    @Test
    void aPausedIoStageLeavesTheSourceAndOwnsTheLag() {
        start();
        awaitCaughtUp();
        assertThat(steer("pause", "--stage=io"))
                .contains("IO stage of channel default is paused")
                .doesNotContain("SQL");
        insert(1, 1);
        ChannelStatus paused = await("it lags", status -> status.lag().fetchMillis() > 500);
        assertThat(paused.lag().applyMillis()).isZero();
        assertThat(paused.fields())
                .containsEntry(StatusField.IO_RUNNING, "No")
                .containsEntry(StatusField.SQL_RUNNING, "Yes")
                .containsEntry(StatusField.SECONDS_BEHIND, null);
        assertThat(count()).isEqualTo("0");
        steer("resume");
        awaitCaughtUp();
        await("the lag is gone", status -> status.lag().totalMillis() == 0);
    }

    @Test
    void rowsAreCountedOnceThoughTheirBatchIsRetried() {
        source.run("CREATE TABLE app.noise (id INT); INSERT INTO app.noise VALUES (1), (2)");
        start("--replicate-ignore-table=app.noise", "--ignore-events=app.t:delete");
        awaitCaughtUp();
        steer("pause", "--stage=sql");
        target.runUnlogged("INSERT INTO app.t VALUES (37)");
        insert(1, 50);
        source.run("DELETE FROM app.t WHERE id < 4");
        command("resume").assertStopped("The SQL stage of channel default stopped: error 1062");
        command("resume").assertStopped("stopped again: error 1062").assertStopped("baton skip --relay-dir=");
        assertThat(awaitSql(ChannelState.STOPPED).sql().rows()).isEqualTo(36);

        target.runUnlogged("DELETE FROM app.t WHERE id = 37");
        follow("resume");
        ChannelStatus done = awaitCaughtUp();
        assertThat(done.sql().error()).isNull();
        assertThat(done.sql().transactions()).isEqualTo(55).isEqualTo(done.io().transactions());
        assertThat(done.tables())
                .containsExactlyInAnyOrder(
                        new TableCounts.Count(new TableName("app", "t"), 50, 3),
                        new TableCounts.Count(new TableName("app", "noise"), 0, 2));
    }

    @Test
    void watchPrintsALineASecondUntilItIsEnded() throws InterruptedException {
        start();
        StringWriter lines = new StringWriter();
        PrintWriter out = new PrintWriter(lines);
        Thread watch = new Thread(() -> Main.run(out, out, "status", "--watch", "--relay-dir=" + relayDir));
        watch.start();
        Await.until("it has printed twice", () -> lines.toString().lines().count() >= 3);
        watch.interrupt();
        watch.join(Await.TIMEOUT.toMillis());
        assertThat(lines.toString()).containsOnlyOnce("Lag_Ms").containsPattern("default +running +running");
        assertThat(watch.isAlive()).isFalse();
    }
}
