package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Background;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Proxy.Wire;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Faults on the paths that only a backlog takes. Each fails unless it sees baton take its path. */
final class BacklogFaults {
    private static final Pattern READ_AHEAD = Pattern.compile("FROM `depot`\\.`stock` FORCE INDEX");
    private static final Pattern WAIT_FOR_GTID = Pattern.compile("WAIT_FOR_EXECUTED_GTID_SET");
    private static final String RESIZING = """
            SELECT ABS(@@innodb_buffer_pool_size / @@innodb_page_size - VARIABLE_VALUE) > 100
            FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Innodb_buffer_pool_pages_total'""";
    private static final Duration DISTANCE = Duration.ofMillis(16);

    /** baton chooses its path by timing, so one backlog may pass without it. */
    private static final int BACKLOGS = 8;

    private BacklogFaults() {}

    /** A distant target makes baton take more writers than it starts with: 2, or for a series 3. */
    static String manyWriters(Rig rig) {
        // With the small pool, the reader's scans turn read-ahead on, under which baton takes no more writers.
        resizeBufferPool(rig, 16 * Depot.BUFFER_POOL);
        Depot depot = new Depot(rig);
        String interruption = rig.preservesGtids
                ? strike(rig, depot, () -> depot.move(700, 2), DISTANCE, WAIT_FOR_GTID, 4)
                : strike(rig, depot, () -> depot.move(400, 60), DISTANCE, NetworkFaults.CHECKPOINT, 3);
        resizeBufferPool(rig, Depot.BUFFER_POOL);
        return interruption;
    }

    private static void resizeBufferPool(Rig rig, int bytes) {
        rig.target.run("SET GLOBAL innodb_buffer_pool_size = " + bytes);
        rig.target.awaitValue(RESIZING, "0");
    }

    static String readAhead(Rig rig) {
        Depot depot = new Depot(rig);
        depot.outgrowBufferPool();
        return strike(rig, depot, () -> depot.move(200, 40), DISTANCE.dividedBy(4), READ_AHEAD, 2);
    }

    /** Under --preserve-gtids, several writers send their commits ahead. */
    static String series(Rig rig) {
        Depot depot = new Depot(rig);
        return strike(rig, depot, () -> depot.move(200, 4), DISTANCE.dividedBy(4), WAIT_FOR_GTID, 2);
    }

    /** Strikes when so many connections have carried the request that marks the path. */
    private static String strike(Rig rig, Depot depot, Runnable load, Duration delay, Pattern mark, int connections) {
        Machine baton = rig.baton();
        // The rig's small relay log holds no backlog.
        limitRelayLog(rig, "1M", 0);
        baton.toTarget.delay(delay);
        CompletableFuture<Wire> held = new CompletableFuture<>();
        CompletableFuture<Baton.Result> resumed = CompletableFuture.completedFuture(null);
        for (int i = 0; i < BACKLOGS && !held.isDone(); i++) {
            rig.await("resume returns", resumed);
            baton.command("pause", "--stage=sql").assertSuccess();
            rig.bank.withoutTeller(load);
            CompletableFuture<Wire> trap = baton.toTarget.holdAnswerTo(mark, connections);
            resumed = Background.call(() -> baton.command("resume"));
            rig.await("baton takes the path", () -> trap.isDone() || depot.hasArrived());
            held = trap;
        }
        assertThat(held).as("%s on %d connections", mark, connections).isDone();
        Interruption interruption = Interruption.draw(rig);
        interruption.strike(rig, held.join());
        baton.toTarget.delay(Duration.ZERO);
        depot.finish();
        baton.toTarget.heal();
        rig.await("resume returns", resumed);
        limitRelayLog(rig, Rig.RELAY_FILE_SIZE, Rig.SPACE_LIMIT);
        return interruption.name();
    }

    private static void limitRelayLog(Rig rig, String fileSize, int space) {
        rig.setOption("--max-relay-log-size", fileSize);
        rig.setOption("--relay-log-space-limit", space);
        rig.baton().command("reload").assertSuccess();
        rig.awaitProgress();
    }
}
