package dev.baton.channel;

import dev.baton.applier.Applier;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import dev.baton.relay.RelayLog;
import dev.baton.source.FetchStatus;
import dev.baton.source.Fetcher;
import dev.baton.source.Start;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** Runs a channel's IO stage. */
final class IoRunner extends StageRunner {
    private final String channel;
    private final FetchPlan plan;
    private final Fetcher fetcher;

    /** Until then the fetcher may be repairing or replacing the relay log. */
    private volatile boolean started;

    IoRunner(String channel, FetchPlan plan, RelayLog relay) throws IOException {
        super(Stage.IO, relay);
        this.channel = channel;
        this.plan = plan;
        fetcher = new Fetcher(plan.source(), relay, plan.options());
        status.set(StatusField.SOURCE_HOST, plan.source().host());
        status.set(StatusField.SOURCE_PORT, plan.source().port());
        status.set(StatusField.SOURCE_USER, plan.source().user());
    }

    /** The target's checkpoint beats the relay log, and either beats {@code --start}. */
    void start(Optional<Applier.Resume> checkpoint) {
        Start start = checkpoint
                .map(resume -> Start.after(resume.source(), resume.position()))
                .orElse(plan.start());
        if (start == null && !relay.isStarted()) {
            throw new UsageException("Channel " + channel + """
                     is new, so it needs to be told where to start:
                      --start=earliest   with the oldest transaction that the source still has
                      --start=latest     with the next transaction that the source commits
                      --start=gtids:SET  with all that is not in SET, which the target already has
                      --start=FILE:POS   at this place in the source's binary log""");
        }
        fetcher.start(start);
        started = relay.isStarted();
    }

    void fetch() {
        fetcher.run();
    }

    @Override
    void observe() {
        FetchStatus now = fetcher.status();
        status.setRunning(now.connected() ? StatusFile.YES : StatusFile.CONNECTING);
        status.setError(StopException.UNNUMBERED, Objects.requireNonNullElse(now.lastError(), ""));
        if (started) {
            SourceIdentity source = relay.source();
            status.set(StatusField.SOURCE_UUID, source.uuid());
            status.set(StatusField.SOURCE_SERVER_ID, source.serverId());
            status.setPosition(relay.received());
        }
    }

    @Override
    void stop() {
        fetcher.stop();
    }

    @Override
    void release() {
        fetcher.stop();
    }
}
