package dev.baton.admin.web;

import dev.baton.applier.support.Clock;
import dev.baton.channel.Channel;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Keeps the view of one channel up to date, on a thread of its own, so that one that hangs affects no other. */
final class ChannelReader {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Channel channel;
    private final Duration maxLag;
    private final Clock clock;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile ChannelView view;
    private volatile long readNanos;

    ChannelReader(Channel channel, Duration maxLag, Clock clock) {
        this.maxLag = maxLag;
        this.channel = channel;
        this.clock = clock;
        view = ChannelView.unseen(channel.plan().name(), channel.plan().stages());
        readNanos = clock.nanos();
    }

    void close() {
        closed.countDown();
    }

    void readUntilClosed() {
        try {
            do {
                view = read();
                readNanos = clock.nanos();
            } while (!closed.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private ChannelView read() {
        ChannelState state = channel.state();
        RuntimeException failure = channel.failure();
        if (state == ChannelState.STANDING_BY) {
            // What a standby's folder holds is not the state of the channel.
            return view.withoutStatus(new Health(state, null));
        }
        try {
            ChannelStatus status = channel.status();
            if (failure == null || status.io().error() != null || status.sql().error() != null) {
                return view.next(Health.of(state, view.stages(), status, maxLag), status);
            }
        } catch (IOException | RuntimeException e) {
            if (failure == null) {
                return view.withoutStatus(
                        e instanceof NoSuchFileException
                                ? new Health(state, "it has not started")
                                : new Health(null, "its status cannot be read: " + e));
            }
        }
        return view.withoutStatus(new Health(state, "it has ended: " + failure.getMessage()));
    }

    /** Since the status was last read or written, whichever is longer ago. */
    Duration age() {
        return Duration.ofNanos(
                Math.max(clock.nanos() - readNanos, channel.statusAge().toNanos()));
    }

    ChannelView view() {
        Duration age = age();
        return age.compareTo(Health.STALE) < 0
                ? view
                : view.withoutStatus(
                        new Health(null, "the relay folder has not answered for " + age.toSeconds() + " s"));
    }
}
