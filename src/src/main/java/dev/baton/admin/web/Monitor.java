package dev.baton.admin.web;

import dev.baton.admin.web.HttpServer.Document;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.applier.support.Threads;
import dev.baton.channel.Channel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@code --http} serves. Requests see only the last reading of each channel, so none makes replication wait. */
public final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final int OK = 200;
    private static final int UNAVAILABLE = 503;

    private final Map<String, ChannelReader> readers = new ConcurrentSkipListMap<>();
    private final Duration maxLag;
    private final Clock clock;
    private final HttpServer server;

    /**
     * @param maxLag zero for no limit
     * @throws StopException if it cannot listen there
     */
    public Monitor(HttpAddress address, Duration maxLag, Clock clock) {
        this.maxLag = maxLag;
        this.clock = clock;
        server = new HttpServer(
                address,
                Map.of(
                        "/", query -> Document.of("text/html", LivePage.html(views(), query)),
                        "/live.js", query -> asset("text/javascript", "live.js"),
                        "/style.css", query -> asset("text/css", "style.css"),
                        "/icon.svg", query -> asset("image/svg+xml", "icon.svg"),
                        "/metrics", query -> Document.of(Metrics.TYPE, Metrics.of(views(), age())),
                        "/health", query -> health()));
        LOG.info("The live page, /metrics and /health are at http://{}/", server.start());
    }

    /** For any thread. It replaces a channel of the same name. */
    public void add(Channel channel) {
        ChannelReader reader = new ChannelReader(channel, maxLag, clock);
        Optional.ofNullable(readers.put(channel.plan().name(), reader)).ifPresent(ChannelReader::close);
        Threads.startDaemon(channel.plan().name() + "-http", reader::readUntilClosed);
    }

    /** For any thread. */
    public void remove(String channel) {
        Optional.ofNullable(readers.remove(channel)).ifPresent(ChannelReader::close);
    }

    private List<ChannelView> views() {
        return readers.values().stream().map(ChannelReader::view).toList();
    }

    private Duration age() {
        return readers.values().stream()
                .map(ChannelReader::age)
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
    }

    private static Document asset(String type, String name) {
        return Document.of(type, Templates.resource(Monitor.class, name));
    }

    private Document health() {
        List<ChannelView> views = views();
        StringJoiner lines = new StringJoiner("\n").setEmptyValue("No channel has started yet.");
        boolean well = !views.isEmpty();
        for (ChannelView view : views) {
            String trouble = view.health().trouble();
            String why =
                    trouble == null ? "" : ": " + trouble.lines().findFirst().orElse("");
            lines.add(Printable.of(view.name() + ": " + view.health().verdict() + why));
            well &= trouble == null;
        }
        return Document.text(well ? OK : UNAVAILABLE, lines.toString());
    }

    @Override
    public void close() {
        readers.values().forEach(ChannelReader::close);
        server.close();
    }
}
