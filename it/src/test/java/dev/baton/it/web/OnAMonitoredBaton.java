package dev.baton.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Topology;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts a baton with {@code --http}, and asks it. */
abstract class OnAMonitoredBaton {
    private static final Pattern LISTENING = Pattern.compile("are at (http://127\\.0\\.0\\.1:\\d+/)");

    final Topology servers = Topology.fresh();
    final Path relayDir = servers.newFolder();
    private final HttpClient client = HttpClient.newHttpClient();
    String url = "";

    final BatonProcess start(List<String> command) {
        BatonProcess baton = BatonProcess.start(
                Stream.concat(command.stream(), Stream.of("--http=0")).toList());
        Await.until(
                "baton listens",
                () -> LISTENING.matcher(baton.log()).find() || !baton.process().isAlive());
        Matcher listening = LISTENING.matcher(baton.log());
        assertThat(listening.find()).as(baton.log()).isTrue();
        url = listening.group(1);
        return baton;
    }

    final void await(String path, String text) {
        try {
            Await.until("/" + path + " holds " + text, () -> get(path).contains(text));
        } catch (AssertionError timeout) {
            throw new AssertionError(timeout.getMessage() + ", but it is:\n" + get(path), timeout);
        }
    }

    /** The status, a space, and the body. */
    final String get(String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Await.TIMEOUT)
                .build();
        HttpResponse<String> response =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        return response.statusCode() + " " + response.body();
    }
}
