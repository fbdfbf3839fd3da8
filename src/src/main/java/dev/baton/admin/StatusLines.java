package dev.baton.admin;

import dev.baton.applier.support.Printable;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.text.Figures;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Prints statuses as {@code status --watch} does: a line for each channel, with its rates since the last one. */
final class StatusLines {
    private final Map<String, ChannelStatus> previous = new HashMap<>();

    void print(List<ChannelStatus> statuses, boolean withHeading, Instant now, PrintWriter out) {
        int width = "Channel".length();
        for (ChannelStatus status : statuses) {
            width = Math.max(width, status.channel().length());
        }
        String format = "%-8s  %-" + width + "s  %-10s  %-10s  %8s  %8s  %8s  %7s  %7s  %s";
        if (withHeading) {
            out.println(format.formatted(
                    "UTC", "Channel", "IO", "SQL", "Lag_Ms", "Fetch_Ms", "Backlog", "Trx/s", "Rows/s", "State"));
        }
        for (ChannelStatus status : statuses) {
            ChannelStatus last = Objects.requireNonNullElse(previous.put(status.channel(), status), status);
            long millis = Duration.between(last.asOf(), status.asOf()).toMillis();
            long transactions = status.sql().transactions() - last.sql().transactions();
            long rows = status.sql().rows() - last.sql().rows();
            String line = format.formatted(
                    DateTimeFormatter.ISO_LOCAL_TIME.format(
                            now.truncatedTo(ChronoUnit.SECONDS).atOffset(ZoneOffset.UTC)),
                    Printable.of(status.channel()),
                    status.io().threadState(),
                    status.sql().threadState(),
                    Objects.toString(status.lag().statedMillis(), "NULL"),
                    Objects.toString(status.lag().stated(status.lag().fetchMillis()), "NULL"),
                    Objects.toString(status.backlog().transactions(), "NULL"),
                    Math.round(Figures.perSecond(transactions, millis)),
                    Math.round(Figures.perSecond(rows, millis)),
                    Printable.of(state(status)));
            out.println(line.stripTrailing());
        }
    }

    private static String state(ChannelStatus status) {
        StageStatus.LastError error = status.sql().error() != null
                ? status.sql().error()
                : status.io().error();
        return error == null ? status.sql().detail() : error.firstLine();
    }
}
