package dev.baton.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** How a log line is written. */
public enum LogFormat {
    TEXT,
    /** One object a line, whatever the message holds. */
    JSON;

    private static final DateTimeFormatter LOCAL_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneId.systemDefault());

    /**
     * @param channel null if it concerns the whole process
     * @param errorNumber MySQL's, or 0
     */
    public record Entry(Instant time, Level level, @Nullable String channel, int errorNumber, String message) {}

    public String line(Entry entry) {
        String channel = entry.channel();
        if (this == TEXT) {
            return LOCAL_TIME.format(entry.time()) + " [" + Objects.requireNonNullElse(channel, "main") + "] "
                    + entry.level() + " " + entry.message();
        }
        StringWriter line = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(line)) {
            json.setHighestNonEscapedChar('~');
            json.writeStartObject();
            json.writeStringField(
                    "time", entry.time().truncatedTo(ChronoUnit.MILLIS).toString());
            json.writeStringField("level", entry.level().name());
            if (channel != null) {
                json.writeStringField("channel", channel);
            }
            if (entry.errorNumber() != 0) {
                json.writeNumberField("errno", entry.errorNumber());
            }
            json.writeStringField("message", entry.message());
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString();
    }
}
