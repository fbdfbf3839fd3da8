package dev.baton.channel;

import dev.baton.applier.Applier;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.mysql.tls.Tls;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.StageStatus;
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

    IoRunner(String channel, FetchPlan plan, RelayLog relay, boolean finite) throws IOException {
        super(Stage.IO, channel, relay, finite);
        this.plan = plan;
        watch = new SourceWatch(notes.clock());
        notes.set(StatusField.SOURCE_HOST, plan.source().host());
        notes.set(StatusField.SOURCE_PORT, plan.source().port());
        notes.set(StatusField.SOURCE_USER, plan.source().user());
        notes.set(StatusField.CONNECT_RETRY, TimeUnit.MILLISECONDS.toSeconds(BackOff.LONGEST_MILLIS));
        noteTls(plan.source().tls());
    }

    private void noteTls(Tls tls) {
        notes.set(StatusField.SSL_ALLOWED, tls.mode() == SslMode.DISABLED ? "No" : "Yes");
        notes.set(StatusField.SSL_VERIFY, tls.mode() == SslMode.VERIFY_IDENTITY ? "Yes" : "No");
        notes.set(StatusField.GET_PUBLIC_KEY, tls.files().containsKey(Tls.Pem.PUBLIC_KEY_PATH) ? 0 : 1);
        for (Tls.Pem pem : Tls.Pem.values()) {
            notes.set(
                    StatusField.valueOf(pem.name()),
                    Objects.toString(tls.files().get(pem), ""));
        }
    }

    /** The target's checkpoint beats the relay log, and either beats {@code --start}. */
    void start(Optional<Applier.Resume> checkpoint, boolean copies) {
        Start start = checkpoint
                .map(resume -> Start.after(resume.source(), resume.position()))
                .orElse(copies ? new Start.Copy() : plan.start());
        if ((start == null || start instanceof Start.Copy) && !copies && !relay.isStarted()) {
            throw new UsageException("Channel " + channel + """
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
        tend();
    }

    void fetch() throws InterruptedException {
        do {
            Fetcher current = awaitTurn();
            if (isDismissed()) {
                return;
            }
            if (current == null) {
                current = newFetcher();
                current.start(relay.isStarted() ? null : plan.start());
            }
            current.run();
        } while (wasPaused());
    }

    private synchronized boolean isPaused() {
        return paused;
    }

    private synchronized Fetcher newFetcher() {
        Fetcher next = new Fetcher(plan.source(), relay, plan.options());
        fetcher = next;
        if (isDismissed()) {
            next.stop();
        }
        return next;
    }

    /** Returns the fetcher that has been started, if it is still of use. */
    private synchronized @Nullable Fetcher awaitTurn() throws InterruptedException {
        while (paused && !isDismissed()) {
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
        FetchedCounts.Snapshot arrivals = relay.arrivals().snapshot();
        notes.setCounts(arrivals.transactions(), 0);
        notes.setClock(watch.observe(fetcher == null ? null : fetcher.status(), arrivals, System.currentTimeMillis()));
        if (started) {
            SourceIdentity source = relay.source();
            Position received = relay.received();
            notes.set(StatusField.SOURCE_UUID, source.uuid());
            notes.set(StatusField.SOURCE_SERVER_ID, source.serverId());
            notes.set(StatusField.AUTO_POSITION, relay.followsGtids() ? 1 : 0);
            notes.setPosition(received);
        }
    }

    @Override
    void describe() {
        FetchStatus now = fetcher == null ? null : fetcher.status();
        if (now == null && paused) {
            notes.setState(StageStatus.State.PAUSED, "Paused");
        } else if (now != null && now.connected()) {
            notes.setState(StageStatus.State.RUNNING, "Waiting for source to send event");
        } else {
            notes.setState(StageStatus.State.CONNECTING, "Connecting to source");
        }
        notes.setError(StopException.UNNUMBERED, now == null ? "" : Objects.requireNonNullElse(now.lastError(), ""));
    }

    @Override
    void interrupt() {
        if (fetcher != null) {
            fetcher.stop();
        }
    }

    @Override
    void reconnect(Controls now) {
        // Fetching makes a new fetcher, once the stage is not paused.
    }

    @Override
    synchronized void release() {
        interrupt();
        fetcher = null;
        fetching = false;
    }
}
