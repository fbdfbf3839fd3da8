package dev.baton.channel.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.AtomicFile;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.TableCounts;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.Stage;
import dev.baton.copy.source.CopyStatus;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The content of one stage's status file, as typed values. It is only a report and is not synced, so whatever cannot be
 * read counts as unknown. For one thread at a time.
 */
public final class StatusValues {

    /** The {@code Copy_State} of a channel whose tables lack rows that are not in its log. */
    private static final String COPYING = "Copying";

    private final Path folder;
    private final Stage stage;
    private final boolean io;
    private final Clock clock;
    private final Properties values = new Properties();
    private boolean changed;

    private StatusValues(Path folder, Stage stage, Clock clock) {
        this.stage = stage;
        this.clock = clock;
        this.folder = folder;
        io = stage == Stage.IO;
    }

    public static StatusValues load(Path folder, Stage stage, Clock clock) throws IOException {
        StatusValues loaded = new StatusValues(folder, stage, clock);
        try (InputStream in = Files.newInputStream(folder.resolve(stage.fileName("status")))) {
            loaded.values.load(in);
        } catch (NoSuchFileException | IllegalArgumentException e) {
            loaded.values.clear();
        }
        return loaded;
    }

    /** Shows the value in {@code baton status}. */
    public void set(StatusField field, Object value) {
        put(field.label(), value);
    }

    public String text(StatusField field) {
        return text(field.label());
    }

    /** 0 if it is not set. */
    public long number(StatusField field) {
        return number(field.label());
    }

    public void setState(ChannelState state, String detail) {
        put("state", state);
        put("detail", detail);
    }

    public void setObeyed(long generation) {
        put("obeyed", generation);
    }

    public void setCounts(long transactions, long rows) {
        put("transactions", transactions);
        put("rows", rows);
    }

    public void setPosition(Position position) {
        set(io ? StatusField.READ_FILE : StatusField.EXECUTED_FILE, position.file());
        set(io ? StatusField.READ_OFFSET : StatusField.EXECUTED_OFFSET, position.offset());
        set(io ? StatusField.RETRIEVED_GTIDS : StatusField.EXECUTED_GTIDS, position.gtids());
    }

    public Position position() {
        return parsed(
                        io ? StatusField.RETRIEVED_GTIDS.label() : StatusField.EXECUTED_GTIDS.label(),
                        gtids -> new Position(
                                GtidSet.parse(gtids),
                                text(io ? StatusField.READ_FILE : StatusField.EXECUTED_FILE),
                                number(io ? StatusField.READ_OFFSET : StatusField.EXECUTED_OFFSET)))
                .orElse(Position.UNKNOWN);
    }

    /** An empty message means that there is no error. */
    public void setError(int number, String message) {
        if (!message.equals(text("error"))) {
            put("error", message);
            put("error-number", number);
            put("error-commands", "");
            put("error-time", clock.now().getEpochSecond());
        }
    }

    /** @param commands see {@link StageStatus.LastError} */
    public void setStop(StopException stop, String commands) {
        setError(stop.errorNumber(), stop.getMessage());
        put("error-commands", commands);
    }

    /** A stage whose process is gone does not run, whatever it wrote. */
    StageStatus stage(boolean alive) {

        StageStatus.LastError error = text("error").isEmpty()
                ? null
                : new StageStatus.LastError(
                        (int) number("error-number"),
                        text("error"),
                        Instant.ofEpochSecond(number("error-time")),
                        text("error-commands"));
        return new StageStatus(
                stage,
                alive ? state() : ChannelState.ENDED,
                alive ? text("detail") : "",
                position(),
                number("transactions"),
                number("rows"),
                error,
                number("obeyed"));
    }

    /** A process that has the lock, and has not yet written a state, is starting. */
    private ChannelState state() {
        return parsed("state", ChannelState::valueOf)
                .filter(state -> state != ChannelState.ENDED)
                .orElse(ChannelState.STARTING);
    }

    /** Those that the process was started with. */
    public void setOptions(DynamicOptions options) {
        options.store(values);
        changed = true;
    }

    public DynamicOptions options() {
        return DynamicOptions.load(values);
    }

    public void setClock(SourceClock source) {
        put("clock-difference", source.difference().toMillis());
        put("complete-up-to", source.completeMicros());
        put("proven", source.isProven() ? 1 : 0);
        put("fetch-lag", source.lagMillis());
        put("trusted-until", source.trustedUntilMillis());
    }

    public SourceClock clock() {
        return new SourceClock(
                Duration.ofMillis(number("clock-difference")),
                number("complete-up-to"),
                number("proven") != 0,
                number("fetch-lag"),
                number("trusted-until"));
    }

    public void setBookmark(@Nullable Bookmark place) {
        set(
                StatusField.RELAY_FILE,
                place == null ? "" : String.valueOf(Path.of(place.file()).getFileName()));
        set(StatusField.RELAY_OFFSET, place == null ? 0 : place.offset());
        if (place != null) {
            put("bookmark-source-file", place.sourceFile());
            put("bookmark-source-offset", place.sourceOffset());
            put("bookmark-version", place.format().version());
            put("bookmark-checksums", place.format().hasChecksums() ? 1 : 0);
        }
    }

    public @Nullable Bookmark bookmark() {
        if (text(StatusField.RELAY_FILE).isEmpty()) {
            return null;
        }
        return new Bookmark(
                folder.resolve(text(StatusField.RELAY_FILE)).toString(),
                number(StatusField.RELAY_OFFSET),
                new FormatDescription(
                        (int) number("bookmark-version"), 0, false, Byte.MAX_VALUE, number("bookmark-checksums") != 0),
                text("bookmark-source-file"),
                number("bookmark-source-offset"));
    }

    /** An empty backlog is of no particular time, so that an idle stage has nothing to write. */
    public void setBacklog(Backlog backlog) {
        put("backlog-transactions", Objects.toString(backlog.transactions(), ""));
        put("backlog-bytes", backlog.bytes());
        put("backlog-next", backlog.next() == null ? "" : backlog.next().encode());
        put("backlog-time", backlog.next() == null ? 0 : clock.now().toEpochMilli());
    }

    public Backlog backlog() {
        return parsed(
                        "backlog-next",
                        next -> new Backlog(
                                parsed("backlog-transactions", Long::valueOf).orElse(null),
                                number("backlog-bytes"),
                                TransactionStart.decode(next)))
                .orElse(Backlog.NONE);
    }

    /** The commit time of the oldest transaction that the checkpoint has passed and the tables lack, or 0. */
    public void setDeferredSince(long sourceMillis) {
        put("deferred-since", sourceMillis);
    }

    long deferredMillis() {
        return number("deferred-since");
    }

    long backlogMillis() {
        return number("backlog-time");
    }

    /** @param copy null if this process has made none */
    public void setCopy(@Nullable CopyStatus copy, boolean unfinished) {
        CopyStatus now = copy == null ? new CopyStatus(0, 0, 0, 0, 0, null, "") : copy;
        boolean moves = unfinished && state() == ChannelState.COPYING;
        set(StatusField.COPY_STATE, copy == null ? "" : unfinished ? COPYING : "Done");
        set(StatusField.COPY_PROGRESS, copy == null ? "" : unfinished ? now : now.total());
        set(StatusField.COPY_ROWS, now.rows());
        set(StatusField.COPY_RATE, moves ? now.rowsPerSecond() : 0);
        set(StatusField.COPY_SECONDS_LEFT, moves && now.secondsLeft() != null ? now.secondsLeft() : 0);
        put("copy-tables-done", now.tablesDone());
        put("copy-tables", now.tables());
        put("copy-estimated-rows", now.estimatedRows());
    }

    /** Null unless one is unfinished. */
    @Nullable
    CopyStatus copy() {
        if (!text(StatusField.COPY_STATE).equals(COPYING)) {
            return null;
        }
        long left = number(StatusField.COPY_SECONDS_LEFT);
        return new CopyStatus(
                (int) number("copy-tables-done"),
                (int) number("copy-tables"),
                number(StatusField.COPY_ROWS),
                number("copy-estimated-rows"),
                number(StatusField.COPY_RATE),
                left == 0 ? null : left,
                "");
    }

    public void setTables(List<TableCounts.Count> tables) {
        StringJoiner lines = new StringJoiner(" ");
        for (TableCounts.Count count : tables) {
            lines.add(URLEncoder.encode(count.table().database(), UTF_8) + ","
                    + URLEncoder.encode(count.table().table(), UTF_8) + "," + count.applied() + "," + count.filtered());
        }
        put("tables", lines);
    }

    List<TableCounts.Count> tables() {
        return parsed("tables", StatusValues::parseTables).orElse(List.of());
    }

    private static List<TableCounts.Count> parseTables(String text) {
        List<TableCounts.Count> tables = new ArrayList<>();
        for (String entry : text.split(" ", -1)) {
            String[] parts = entry.split(",", -1);
            TableName name = new TableName(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            tables.add(new TableCounts.Count(name, Long.parseLong(parts[2]), Long.parseLong(parts[3])));
        }
        return List.copyOf(tables);
    }

    boolean hasChanged() {
        return changed;
    }

    void store() throws IOException {
        AtomicFile.writeUnsynced(folder.resolve(stage.fileName("status")), out -> values.store(out, null));
        changed = false;
    }

    private void put(String key, Object value) {
        String text = value.toString();
        changed |= !text.equals(values.setProperty(key, text));
    }

    private String text(String key) {
        return values.getProperty(key, "");
    }

    private long number(String key) {
        return parsed(key, Long::valueOf).orElse(0L);
    }

    private <T> Optional<T> parsed(String key, Function<String, T> parser) {
        try {
            return Optional.ofNullable(values.getProperty(key)).map(parser);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }
}
