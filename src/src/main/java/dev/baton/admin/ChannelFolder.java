package dev.baton.admin;

import dev.baton.applier.support.Clock;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.io.Folders;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A channel in a relay folder, as the commands see it, whether or not a process runs it. */
public record ChannelFolder(Path relayDir, String name, Clock clock) {
    /** Those that {@code --channel} names, or else all. */
    public static List<ChannelFolder> all(Settings settings, Clock clock) throws IOException {
        Path relayDir = Channels.relayDir(settings);
        return Channels.among(ChannelStatus.channelsIn(relayDir), relayDir, settings).stream()
                .map(name -> new ChannelFolder(relayDir, name, clock))
                .toList();
    }

    public static ChannelFolder one(Settings settings, Clock clock) throws IOException {
        List<ChannelFolder> all = all(settings, clock);
        if (all.size() > 1) {
            String names = all.stream().map(ChannelFolder::name).collect(Collectors.joining(" or "));
            throw new UsageException("Name one channel with --channel: " + names + ".");
        }
        return all.get(0);
    }

    public Path path() {
        return relayDir.resolve(name);
    }

    public ChannelStatus status() throws IOException {
        return ChannelStatus.read(relayDir, name, clock);
    }

    public RelayLog openRelayLog() {
        return RelayLog.open(relayDir, name, clock);
    }

    public ControlFile controlFile() {
        return new ControlFile(path());
    }

    /** The events first, so that none is left without the files that describe it. */
    public void deleteRelayLog() throws IOException {
        delete("relay.[0-9]*");
        delete("{relay.*,relay-draft-*}");
    }

    public void deleteControlsAndStatus() throws IOException {
        delete("{control,control.*,io-stage.*,sql-stage.*}");
    }

    /** What skip and repair have saved stays, and so do files that are not baton's. */
    public void deleteIfEmpty() throws IOException {
        if (Folders.list(path(), "*").isEmpty()) {
            Files.deleteIfExists(path());
        }
    }

    private void delete(String glob) throws IOException {
        for (Path file : Folders.list(path(), glob)) {
            Files.deleteIfExists(file);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
