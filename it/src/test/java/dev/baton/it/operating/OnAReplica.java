package dev.baton.it.operating;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.support.Clock;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.cli.Main;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a channel between the shared servers, a baton in this JVM to run it, and the commands to steer it. */
abstract class OnAReplica {
    static final String IDS = "SELECT id FROM app.t ORDER BY id";

    final Topology servers = Topology.fresh();
    final Server source = servers.source();
    final Server target = servers.target();
    final Path relayDir = servers.newFolder();
    final StringWriter output = new StringWriter();
    private @Nullable Thread running;

    @BeforeEach
    void createTable() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
    }

    /** Returns once the channel has a status. */
    final void start(String... options) {
        String[] arguments = servers.runCommand(relayDir, options).toArray(String[]::new);
        PrintWriter both = new PrintWriter(output, true);
        running = new Thread(() -> Main.run(both, both, arguments));
        running.start();
        await(
                "both stages have begun",
                status -> Stream.of(status.io(), status.sql())
                        .allMatch(stage -> stage.state() != ChannelState.ENDED
                                && !stage.threadState().equals("connecting")));
    }

    @AfterEach
    final void end() throws InterruptedException {
        if (running != null) {
            running.interrupt();
            running.join(Await.TIMEOUT.toMillis());
            assertThat(running.isAlive()).isFalse();
            running = null;
        }
    }

    final Baton.Result catchUp(String... options) {
        return Baton.catchUp(servers.runCommand(relayDir, options));
    }

    final Baton.Result command(String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        arguments.add("--relay-dir=" + relayDir);
        return Baton.run(arguments);
    }

    final String steer(String... words) {
        return command(words).assertSuccess().out();
    }

    /** Runs the command that the last stop has printed. */
    final String follow(String command) {
        Await.until("a stop suggests " + command, () -> output.toString().contains(": baton " + command + " "));
        String text = output.toString();
        String line = text.substring(text.lastIndexOf(": baton " + command + " ") + ": baton ".length());
        return Baton.run(line.lines().findFirst().orElseThrow().split(" ", -1))
                .assertSuccess()
                .out();
    }

    final ChannelStatus status() {
        try {
            return ChannelStatus.read(relayDir, "default", Clock.SYSTEM);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final ChannelStatus await(String what, Predicate<ChannelStatus> condition) {
        AtomicReference<ChannelStatus> last = new AtomicReference<>(status());
        try {
            Await.until(what, () -> condition.test(last.updateAndGet(old -> status())));
        } catch (AssertionError timeout) {
            throw new AssertionError(last + "\n" + output, timeout);
        }
        return requireNonNull(last.get());
    }

    final ChannelStatus awaitSql(ChannelState state) {
        return await("the SQL stage is " + state, status -> status.sql().state() == state);
    }

    final ChannelStatus awaitCaughtUp() {
        Position end = source.position();
        return await(
                "all is applied",
                status -> Stream.of(status.io(), status.sql())
                        .allMatch(stage -> end.isReachedAt(
                                stage.position().file(), stage.position().offset())));
    }

    /** Each in a transaction of its own. */
    final void insert(int first, int last) {
        try (Session session = source.session()) {
            for (int id = first; id <= last; id++) {
                session.execute("INSERT INTO app.t VALUES (" + id + ")");
            }
        }
    }

    final String lastGtid() {
        return source.position().gtids().replaceFirst(":1-", ":");
    }

    final String count() {
        return target.value("SELECT COUNT(*) FROM app.t");
    }
}
