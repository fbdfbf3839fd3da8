package dev.baton.admin.web;

import dev.baton.admin.web.HttpServer.Document;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.applier.support.Threads;
import dev.baton.channel.Supervisor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What {@code --http} serves. A thread of its own reads the relay folder once a second and requests see only its last
 * reading, so no client can make replication wait.
 */
public final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    /** A reading that hangs, as on a dead disk, must not pass for good news. */
    private static final Duration STALE = Duration.ofSeconds(10);

    private static final int OK = 200;
    private static final int UNAVAILABLE = 503;

    private record Reading(long nanos, List<ChannelView> channels) {}

    private final Supervisor supervisor;
    private final Clock clock;
    private final HttpServer server;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Reading reading;

    private Monitor(HttpAddress address, Supervisor supervisor, Clock clock) {
        this.supervisor = supervisor;
        this.clock = clock;
        reading = new Reading(clock.nanos(), List.of());
        server = new HttpServer(
                address,
                Map.of(
                        "/", () -> Document.of("text/html", LivePage.whole(shown())),
                        "/channels", () -> Document.of("text/html", LivePage.channels(shown())),
                        "/live.js", () -> asset("text/javascript", "live.js"),
                        "/style.css", () -> asset("text/css", "style.css"),
                        "/icon.svg", () -> asset("image/svg+xml", "icon.svg"),
                        "/metrics", () -> Document.of(Metrics.TYPE, Metrics.of(shown(), age())),
                        "/health", this::health));
    }

    /** @throws StopException if it cannot listen there */
    public static Monitor start(HttpAddress address, Supervisor supervisor, Clock clock) {
        Monitor monitor = new Monitor(address, supervisor, clock);
        LOG.info("The live page, /metrics and /health are at http://{}/", monitor.server.start());
        Threads.startDaemon("http-status", monitor::readUntilClosed);
        return monitor;
    }

    private void readUntilClosed() {
        try {
            do {
                read();
            } while (!closed.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void read() {
        Map<String, ChannelView> last = new HashMap<>();
        reading.channels().forEach(view -> last.put(view.name(), view));
        List<ChannelView> views = supervisor.channels().entrySet().stream()
                .map(each -> last.getOrDefault(each.getKey(), ChannelView.unseen(each.getKey()))
                        .renewed(each.getValue()))
                .toList();
        reading = new Reading(clock.nanos(), views);
    }

    private Duration age() {
        return Duration.ofNanos(clock.nanos() - reading.nanos());
    }

    private List<ChannelView> shown() {
        String why = "the relay folder has not answered for " + age().toSeconds() + " s";
        return reading.channels().stream()
                .map(view -> age().compareTo(STALE) > 0 ? view.outdated(why) : view)
                .toList();
    }

    private static Document asset(String type, String name) {
        return Document.of(type, Templates.resource(Monitor.class, name));
    }

    private Document health() {
        List<ChannelView> views = shown();
        if (views.isEmpty()) {
            return Document.text(UNAVAILABLE, "No channel has started yet.");
        }
        StringJoiner lines = new StringJoiner("\n");
        for (ChannelView view : views) {
            String why = view.trouble() == null ? "" : ": " + view.trouble();
            lines.add(Printable.of(view.name() + ": " + view.verdict() + why));
        }
        boolean well = views.stream().allMatch(view -> view.trouble() == null);
        return Document.text(well ? OK : UNAVAILABLE, lines.toString());
    }

    @Override
    public void close() {
        closed.countDown();
        server.close();
    }
}
