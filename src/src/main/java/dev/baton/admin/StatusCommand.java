package dev.baton.admin;

import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.TableCounts;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.text.ExitStatus;
import dev.baton.text.JsonReport;
import dev.baton.text.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The status command. It reads only the relay folder, so it answers whether or not baton or the servers run. */
public record StatusCommand(Settings settings, PrintWriter out, Clock clock) {
    private static final long WATCH_MILLIS = 1000;
    private static final int LINES_PER_HEADING = 20;

    public int run() throws IOException {
        if (settings.isOn(Option.WATCH)) {
            watch();
        } else if (settings.isOn(Option.JSON)) {
            printJson(read());
        } else {
            String separator = "";
            for (ChannelStatus status : read()) {
                out.print(separator);
                printText(status);
                separator = "\n";
            }
        }
        return ExitStatus.DONE;
    }

    private List<ChannelStatus> read() throws IOException {
        List<ChannelStatus> statuses = new ArrayList<>();
        for (ChannelFolder channel : ChannelFolder.all(settings, clock)) {
            statuses.add(channel.status());
        }
        return statuses;
    }

    /** Ends with a signal, or when nobody reads the output any more. */
    private void watch() throws IOException {
        StatusLines lines = new StatusLines();
        try {
            for (long round = 0; !out.checkError(); round++) {
                List<ChannelStatus> statuses = read();
                if (settings.isOn(Option.JSON)) {
                    printJson(statuses);
                } else {
                    lines.print(statuses, round % LINES_PER_HEADING == 0, clock.now(), out);
                }
                out.flush();
                clock.sleep(
                        TimeUnit.MILLISECONDS.toNanos(WATCH_MILLIS - clock.now().toEpochMilli() % WATCH_MILLIS));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void printText(ChannelStatus status) {
        int width = StatusField.SSL_VERIFY.label().length();
        for (Map.Entry<StatusField, @Nullable Object> field : status.fields().entrySet()) {
            String label = field.getKey().label();
            String value = Printable.lines(Objects.toString(field.getValue(), "NULL"));
            String line = " ".repeat(width - label.length()) + label + ": "
                    + value.replace("\n  ", "\n").replace("\n", "\n" + " ".repeat(width + 2));
            out.println(line.stripTrailing());
        }
        if (!status.tables().isEmpty()) {
            TextTable tables = new TextTable("Table", "Applied_Rows", "Filtered_Rows");
            for (TableCounts.Count count : status.tables()) {
                tables.add(count.name(), count.applied(), count.filtered());
            }
            out.println();
            tables.print(out, "");
        }
    }

    private void printJson(List<ChannelStatus> statuses) throws IOException {
        List<Map<String, @Nullable Object>> channels = new ArrayList<>();
        for (ChannelStatus status : statuses) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            status.fields().forEach((field, value) -> fields.put(field.label(), value));
            List<Map<String, Object>> tables = new ArrayList<>();
            for (TableCounts.Count count : status.tables()) {
                Map<String, Object> table = new LinkedHashMap<>();
                table.put("Database", count.table().database());
                table.put("Table", count.table().table());
                table.put("Applied_Rows", count.applied());
                table.put("Filtered_Rows", count.filtered());
                tables.add(table);
            }
            fields.put("Tables", tables);
            channels.add(fields);
        }
        JsonReport.print(out, channels);
    }
}
