package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** kill -9, at any moment or at one that is known to be delicate. */
final class Kills {
    private enum Moment {
        ANY,
        DDL,
        ROTATION,
        PURGE
    }

    private Kills() {}

    static String baton(Rig rig) throws IOException, InterruptedException {
        Moment moment = awaitMomentOfBaton(rig);
        rig.baton().kill();
        rig.baton().toTarget.heal();
        rig.baton().start();
        return moment.name();
    }

    static String target(Rig rig) throws IOException, InterruptedException {
        Moment moment = awaitMomentOfBaton(rig);
        rig.target.kill();
        rig.baton().toTarget.heal();
        rig.target.restart();
        return moment.name();
    }

    private static Moment awaitMomentOfBaton(Rig rig) throws IOException, InterruptedException {
        Moment moment = rig.pick(Moment.values());
        switch (moment) {
            case ANY -> rig.dawdle(Duration.ofMillis(100));
            case DDL -> {
                NetworkFaults.awaitDdl(rig);
                rig.dawdle(Duration.ofMillis(10));
            }
            case ROTATION -> awaitRelayFile(rig, StandardWatchEventKinds.ENTRY_CREATE, ".*relay\\.\\d+");
            case PURGE -> awaitRelayFile(rig, StandardWatchEventKinds.ENTRY_DELETE, "relay\\.\\d+");
        }
        return moment;
    }

    /** Returns at once when it happens, which polling would not. */
    private static void awaitRelayFile(Rig rig, WatchEvent.Kind<Path> change, String name)
            throws IOException, InterruptedException {
        Path folder = rig.baton().folder();
        try (WatchService watcher = folder.getFileSystem().newWatchService()) {
            folder.register(watcher, change);
            while (true) {
                WatchKey key = watcher.poll(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
                assertThat(key).as("a change to a relay file").isNotNull();
                if (key.pollEvents().stream()
                        .anyMatch(event -> String.valueOf(event.context()).matches(name))) {
                    return;
                }
                key.reset();
            }
        }
    }

    static String source(Rig rig) {
        Moment moment = rig.pick(Moment.values());
        Server source = rig.source();
        String statement = switch (moment) {
            case ANY -> "DO 0";
            case DDL -> "ALTER TABLE bank.next_shift ADD INDEX (n), ALGORITHM = COPY";
            case ROTATION -> "FLUSH BINARY LOGS";
            case PURGE -> SourceFaults.harmlessPurge(rig);
        };
        try (Session session = source.session()) {
            CompletableFuture<Void> running = Background.run(() -> session.execute(statement));
            rig.dawdle(Duration.ofMillis(10));
            source.kill();
            running.exceptionally(cutOff -> null).join();
        }
        source.restart();
        return moment.name();
    }

    /** As an administrator might. */
    static String connections(Rig rig) {
        return connections(rig, rig.pick("CONNECTION", "QUERY"));
    }

    static String connections(Rig rig, String what) {
        String spared = rig.target.value("SELECT CONNECTION_ID()");
        rig.bank.withoutAuditor(() -> {
            try (Session session = rig.target.session()) {
                for (int round = 0; round < 3; round++) {
                    rig.dawdle(Duration.ofMillis(30));
                    session.column(
                                    "SELECT id FROM information_schema.processlist WHERE user = 'root' AND id NOT IN (CONNECTION_ID(), "
                                            + spared + ")")
                            .forEach(id -> session.kill(what, id));
                }
            }
        });
        return what;
    }
}
