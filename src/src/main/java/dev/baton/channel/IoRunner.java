package dev.baton.channel;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.engine.SqlStage;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.mysql.tls.Tls;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.StatusField;
import dev.baton.config.UsageException;
import dev.baton.io.relay.FetchedCounts;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.BackOff;
import dev.baton.io.source.FetchStatus;
import dev.baton.io.source.Fetcher;
import dev.baton.io.source.Start;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a channel's IO stage. A pause closes the connection to the source, as STOP REPLICA IO_THREAD does. */
final class IoRunner extends StageRunner {
    private final FetchPlan plan;
    private final SourceWatch watch;

    /** Each serves until it is stopped. Null while there is none. */
    private @Nullable Fetcher fetcher;

    private boolean paused;
    private boolean fetching;

    /** Until then the fetcher may be repairing or replacing the relay log. */
    private boolean started;

    IoRunner(Channel channel, FetchPlan plan, RelayLog relay) throws IOException {
        super(Stage.IO, channel, relay);
        this.plan = plan;
        watch = new SourceWatch(values.clock());
        values.set(StatusField.SOURCE_HOST, plan.source().host());
        values.set(StatusField.SOURCE_PORT, plan.source().port());
        values.set(StatusField.SOURCE_USER, plan.source().user());
        values.set(StatusField.CONNECT_RETRY, TimeUnit.MILLISECONDS.toSeconds(BackOff.LONGEST_MILLIS));
        showTls(plan.source().tls());
    }

    private void showTls(Tls tls) {
        values.set(StatusField.SSL_ALLOWED, tls.mode() == SslMode.DISABLED ? "No" : "Yes");
        values.set(StatusField.SSL_VERIFY, tls.mode() == SslMode.VERIFY_IDENTITY ? "Yes" : "No");
        values.set(StatusField.GET_PUBLIC_KEY, tls.files().containsKey(Tls.Pem.PUBLIC_KEY_PATH) ? 0 : 1);
        for (Tls.Pem pem : Tls.Pem.values()) {
            values.set(
                    StatusField.valueOf(pem.name()),
                    Objects.toString(tls.files().get(pem), ""));
        }
    }

    /** The target's checkpoint beats the relay log, and either beats {@code --start}. */
    void start(Optional<SqlStage.Resume> checkpoint, boolean copies) {
        Start start = checkpoint
                .<Start>map(resume -> new Start.After(resume.source(), resume.position()))
                .orElse(copies ? new Start.Copy() : plan.start());
        if ((start == null || start instanceof Start.Copy) && !copies && !relay.isStarted()) {
            throw new UsageException("Channel " + channel.plan.name() + """
                     is new, and only baton run can make a first copy. Say where to start:
                      --start=earliest   with the oldest transaction that the source still has
                      --start=latest     with the next transaction that the source commits
                      --start=gtids:SET  with all that is not in SET, which the target already has
                      --start=FILE:POS   at this place in the source's binary log""");
        }
        if (!isPaused() || !relay.isStarted()) {
            newFetcher().start(start);
        }
        synchronized (this) {
            started = relay.isStarted();
        }
        // The SQL stage needs the source's clock before its first transaction.
        refresh();
    }

    void fetch() throws InterruptedException {
        do {
            Fetcher current = awaitUnpaused();
            if (isEnding()) {
                return;
            }
            if (current == null) {
                current = newFetcher();
                current.start(relay.isStarted() ? null : plan.start());
            }
            current.run();
        } while (wasPaused());
    }

    synchronized boolean isConnected() {
        return fetcher != null && fetcher.status().connected();
    }

    private synchronized boolean isPaused() {
        return paused;
    }

    private synchronized Fetcher newFetcher() {
        Fetcher next = new Fetcher(plan.source(), relay, plan.options());
        fetcher = next;
        if (isEnding()) {
            next.stop();
        }
        return next;
    }

    /** Returns the fetcher that has been started, if it is still of use. */
    private synchronized @Nullable Fetcher awaitUnpaused() throws InterruptedException {
        while (paused && !isEnding()) {
            release();
            wait();
        }
        fetching = true;
        return fetcher;
    }

    private synchronized boolean wasPaused() {
        boolean cutShort = !fetching || paused;
        if (cutShort) {
            release();
        }
        return cutShort;
    }

    @Override
    void obey(Controls now) {
        paused = now.paused().contains(Stage.IO);
        if (paused && fetching && fetcher != null) {
            fetching = false;
            fetcher.stop();
        }
    }

    @Override
    void observe() {
        FetchedCounts.Snapshot fetched = relay.fetchedCounts().snapshot();
        values.setCounts(fetched.transactions(), 0);
        values.setClock(watch.observe(
                fetcher == null ? null : fetcher.status(),
                fetched,
                channel.clock.now().toEpochMilli()));
        if (started) {
            SourceIdentity source = relay.source();
            Position received = relay.received();
            values.set(StatusField.SOURCE_UUID, source.uuid());
            values.set(StatusField.SOURCE_SERVER_ID, source.serverId());
            values.set(StatusField.AUTO_POSITION, relay.followsGtids() ? 1 : 0);
            values.setPosition(received);
        }
    }

    @Override
    void describe() {
        FetchStatus now = fetcher == null ? null : fetcher.status();
        if (now == null && paused) {
            enter(ChannelState.PAUSED, "Paused");
        } else if (now != null && now.connected()) {
            enter(ChannelState.RUNNING, "Waiting for source to send event");
        } else {
            boolean failed = now != null && now.lastError() != null;
            enter(failed ? ChannelState.RETRYING : ChannelState.STARTING, "Connecting to source");
        }
        values.setError(StopException.UNNUMBERED, now == null ? "" : Objects.requireNonNullElse(now.lastError(), ""));
    }

    @Override
    void interrupt() {
        if (fetcher != null) {
            fetcher.stop();
        }
    }

    @Override
    synchronized void release() {
        interrupt();
        fetcher = null;
        fetching = false;
    }
}
