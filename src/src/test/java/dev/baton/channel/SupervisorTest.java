package dev.baton.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.StatusField;
import dev.baton.config.UsageException;
import dev.baton.text.LogFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SupervisorTest {
    private final StringWriter output = new StringWriter();
    private final StageOutcomes outcomes =
            new StageOutcomes(new PrintWriter(output), new PrintWriter(output), "run", LogFormat.TEXT, Clock.SYSTEM);
    private final Supervisor supervisor = new Supervisor();

    @TempDir
    Path relayDir;

    /** Works until it is ended. */
    private static class IdleJob implements Job {
        final Semaphore refreshes = new Semaphore(0);
        final CountDownLatch end = new CountDownLatch(1);

        @Override
        public void run() throws InterruptedException {
            end.await();
        }

        @Override
        public void refresh() {
            refreshes.release();
        }

        @Override
        public void end() {
            end.countDown();
        }

        @Override
        public ChannelState state() {
            return ChannelState.RUNNING;
        }
    }

    @Test
    void aChannelThatHangsHoldsUpNeitherTheControlsNorTheEndOfAnother() throws InterruptedException {
        CompletableFuture<Void> diskIsBack = new CompletableFuture<>();
        IdleJob hanging = new IdleJob() {
            @Override
            public void refresh() {
                super.refresh();
                diskIsBack.join();
            }
        };
        Channel first = add("a", hanging);
        CompletableFuture<Void> all = CompletableFuture.runAsync(() -> supervisor.run(() -> {}));
        hanging.refreshes.acquire();

        IdleJob sound = new IdleJob();
        Channel second = add("b", sound);
        sound.refreshes.acquire(2);
        assertThat(second.state()).isEqualTo(ChannelState.RUNNING);
        supervisor.end();
        second.ended().join();
        assertThat(second.state()).isEqualTo(ChannelState.ENDED);
        assertThat(first.state()).isEqualTo(ChannelState.ENDING);
        assertThat(all).isNotDone();

        diskIsBack.complete(null);
        all.join();
        assertThat(outcomes.anyStop()).isFalse();
    }

    @Test
    void aFailureOrAnEndIsOneChannelsAlone() throws InterruptedException {
        IdleJob sound = new IdleJob();
        Channel survivor = add("a", sound);
        Channel ended = add("b", new IdleJob());
        Channel failed = add("c", failing(new StopException("No source.", "Start it.")));
        ended.end();
        ended.ended().join();
        assertThatThrownBy(failed.ended()::join).hasCauseInstanceOf(StopException.class);
        assertThat(output.toString()).containsPattern("^\\d{4}-\\S+ \\S+ \\[c] ERROR Channel c stopped: No source.");

        sound.refreshes.acquire();
        assertThat(survivor.state()).isEqualTo(ChannelState.RUNNING);
        supervisor.run(survivor::end);
    }

    @Test
    void wrongOptionsOfOneChannelEndThemAll() {
        Channel other = add("a", new IdleJob());
        add("b", failing(new UsageException("Say where to start.")));
        assertThatThrownBy(() -> supervisor.run(() -> {})).hasMessage("Say where to start.");
        assertThat(other.state()).isEqualTo(ChannelState.ENDED);
    }

    @Test
    void aPauseThroughTheChannelIsThatOfTheCommand() throws IOException {
        Channel channel = add("a", new IdleJob());
        channel.control(now -> now.pause(Set.of(Stage.SQL)));
        assertThat(channel.status().fields()).containsEntry(StatusField.PAUSED, "SQL");
        supervisor.run(channel::end);
    }

    private static Job failing(RuntimeException failure) {
        return new IdleJob() {
            @Override
            public void run() {
                throw failure;
            }
        };
    }

    private Channel add(String name, Job job) {
        Clock clock = Clock.SYSTEM;
        ChannelPlan plan = new ChannelPlan(
                name, relayDir, List.of(), null, null, false, new StartGroup(Set.of(), clock), () -> {});
        Channel channel = Channel.start(plan, outcomes, clock, unused -> job);
        supervisor.add(channel);
        return channel;
    }
}
