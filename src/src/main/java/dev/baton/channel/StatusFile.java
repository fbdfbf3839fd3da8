package dev.baton.channel;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.security.OwnerOnly;
import dev.baton.relay.RelayLog;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * One stage's part of a channel's status, held under that stage's lock. It is only a report: replication never depends
 * on it, so it is not synced, and a failure to write it stops nothing.
 */
public final class StatusFile implements Closeable {
    static final String YES = "Yes";
    static final String NO = "No";
    static final String CONNECTING = "Connecting";

    private final Stage stage;
    private final Path file;
    private final StageLock lock;
    private final Properties fields;
    private boolean changed;
    private boolean failing;
    private boolean closed;

    /** Keeps the last run's positions until there are newer ones, and forgets its error. */
    StatusFile(Path folder, Stage stage) throws IOException {
        this.stage = stage;
        file = folder.resolve(stage.fileName("status"));
        fields = load(file);
        OwnerOnly.folder(folder);
        lock = StageLock.acquire(folder, stage);
        setRunning(CONNECTING);
        setError(0, "");
    }

    /** The channels that have a status, sorted. One that failed at its start has no relay log yet. */
    public static List<String> channelsIn(Path relayDir) throws IOException {
        Set<String> channels = new TreeSet<>(RelayLog.channelsIn(relayDir));
        if (Files.isDirectory(relayDir)) {
            try (Stream<Path> folders = Files.list(relayDir)) {
                folders.filter(folder -> Files.exists(folder.resolve(Stage.IO.fileName("lock"))))
                        .forEach(folder -> channels.add(String.valueOf(folder.getFileName())));
            }
        }
        return List.copyOf(channels);
    }

    /** What the stages last wrote. A stage whose process is gone does not run, whatever it wrote. */
    public static Map<StatusField, String> read(Path relayDir, String channel) throws IOException {
        try (RelayLog relay = RelayLog.open(relayDir, channel)) {
            Map<StatusField, String> status = read(relay.folder());
            status.put(StatusField.CHANNEL, channel);
            status.put(StatusField.RELAY_LOG_SPACE, Long.toString(relay.sizeBytes()));
            return status;
        }
    }

    private static Map<StatusField, String> read(Path folder) throws IOException {
        Properties written = new Properties();
        for (Stage stage : Stage.values()) {
            boolean alive = StageLock.isHeld(folder, stage);
            written.putAll(load(folder.resolve(stage.fileName("status"))));
            if (alive) {
                written.putIfAbsent(runningField(stage).label(), CONNECTING);
            } else {
                written.setProperty(runningField(stage).label(), NO);
            }
        }
        Map<StatusField, String> status = new EnumMap<>(StatusField.class);
        for (StatusField field : StatusField.values()) {
            String value = written.getProperty(field.label(), "");
            status.put(field, field.isNumber() && !value.matches("\\d{1,18}") ? "0" : value);
        }
        return status;
    }

    synchronized void set(StatusField field, Object value) {
        String text = value.toString();
        changed |= !text.equals(fields.setProperty(field.label(), text));
    }

    void setRunning(String state) {
        set(runningField(stage), state);
    }

    synchronized void setPosition(Position position) {
        boolean io = stage == Stage.IO;
        set(io ? StatusField.READ_FILE : StatusField.EXECUTED_FILE, position.file());
        set(io ? StatusField.READ_OFFSET : StatusField.EXECUTED_OFFSET, position.offset());
        set(io ? StatusField.RETRIEVED_GTIDS : StatusField.EXECUTED_GTIDS, position.gtids());
    }

    void setStop(StopException stop) {
        setError(stop.errorNumber(), stop.getMessage());
    }

    /** An empty message means that there is no error. */
    synchronized void setError(int number, String message) {
        boolean io = stage == Stage.IO;
        StatusField text = io ? StatusField.IO_ERROR : StatusField.SQL_ERROR;
        if (!message.equals(fields.getProperty(text.label()))) {
            set(text, message);
            set(io ? StatusField.IO_ERRNO : StatusField.SQL_ERRNO, number);
            set(
                    io ? StatusField.IO_ERROR_TIME : StatusField.SQL_ERROR_TIME,
                    message.isEmpty() ? "" : Instant.now().truncatedTo(ChronoUnit.SECONDS));
        }
    }

    /** Replaces the file in one step, if anything has changed. */
    synchronized void save() {
        if (!changed || closed) {
            return;
        }
        Path draft = file.resolveSibling(stage.fileName("status.new"));
        try {
            try (OutputStream out = Files.newOutputStream(OwnerOnly.file(draft))) {
                fields.store(out, null);
            }
            Files.move(draft, file, ATOMIC_MOVE);
            changed = false;
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LoggerFactory.getLogger(StatusFile.class).warn("Cannot write the status: {}", e.toString());
            }
            failing = true;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (!closed) {
            setRunning(NO);
            save();
            closed = true;
            lock.close();
        }
    }

    private static StatusField runningField(Stage stage) {
        return stage == Stage.IO ? StatusField.IO_RUNNING : StatusField.SQL_RUNNING;
    }

    private static Properties load(Path file) throws IOException {
        Properties fields = new Properties();
        if (Files.exists(file)) {
            try (InputStream in = Files.newInputStream(file)) {
                fields.load(in);
            }
        }
        return fields;
    }
}
