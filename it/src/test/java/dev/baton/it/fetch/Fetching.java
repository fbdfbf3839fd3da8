package dev.baton.it.fetch;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.FetchOptions;
import dev.baton.io.source.Fetcher;
import dev.baton.io.source.SourceGuard;
import dev.baton.io.source.Start;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An IO stage on a thread of its own. */
record Fetching(Fetcher fetcher, RelayLog relay, CompletableFuture<Void> run) implements AutoCloseable {
    static final long SMALL_FILES = 16 << 10;
    static final FetchOptions FOREVER = new FetchOptions(0, SMALL_FILES, 0, false, SourceGuard.ANY_CHANNEL);
    static final FetchOptions UNTIL_CAUGHT_UP = new FetchOptions(0, SMALL_FILES, 0, true, SourceGuard.ANY_CHANNEL);
    static final Start EARLIEST = Start.parse("earliest");

    static ServerAddress address(Server server) {
        return new ServerAddress(server.host(), server.port(), "root", "");
    }

    static Fetching start(ServerAddress source, RelayLog relay, FetchOptions options, @Nullable Start start) {
        Fetcher fetcher = new Fetcher(source, relay, options);
        fetcher.start(start);
        return new Fetching(fetcher, relay, Background.run(fetcher::run));
    }

    static void catchUp(Server source, RelayLog relay, @Nullable Start start) {
        start(address(source), relay, UNTIL_CAUGHT_UP, start).awaitEnd();
    }

    void awaitAllOf(Server source) {
        Position end = source.position();
        Await.until("the relay log reaches " + end, () -> run.isDone() || hasReached(relay, end));
        if (run.isDone()) {
            awaitEnd();
        }
    }

    static boolean hasReached(RelayLog relay, Position end) {
        return relay.isStarted()
                && end.isReachedAt(relay.received().file(), relay.received().offset());
    }

    void awaitEnd() {
        try {
            run.orTimeout(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
        } catch (CompletionException e) {
            fetcher.stop();
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        fetcher.stop();
        awaitEnd();
    }
}
