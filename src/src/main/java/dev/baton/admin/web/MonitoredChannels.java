package dev.baton.admin.web;

import dev.baton.channel.control.Stage;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a process answers for.
 *
 * @param stages those that it runs; the other may be another process's
 * @param channels a thread-safe set, to which {@code apply} adds the ones that appear later
 * @param standsBy whether a channel is waiting for another baton to give it up
 */
public record MonitoredChannels(Path relayDir, Set<Stage> stages, Set<String> channels, Predicate<String> standsBy) {}
