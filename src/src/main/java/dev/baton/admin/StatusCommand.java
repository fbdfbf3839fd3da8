package dev.baton.admin;

import dev.baton.applier.support.Printable;
import dev.baton.applier.write.TableCounts;
import dev.baton.channel.setup.Channels;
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
import org.jspecify.annotations.Nullable;

/** The status command. It reads only the relay folder, so it answers whether or not baton or the servers run. */
public final class StatusCommand {
    private static final long WATCH_MILLIS = 1000;
    private static final int LINES_PER_HEADING = 20;

    private StatusCommand() {}

    public static int run(Settings settings, PrintWriter out) throws IOException {
        if (settings.isOn(Option.WATCH)) {
            watch(settings, out);
        } else if (settings.isOn(Option.JSON)) {
            printJson(read(settings), out);
        } else {
            String separator = "";
            for (ChannelStatus status : read(settings)) {
                out.print(separator);
                printText(status, out);
                separator = "\n";
            }
        }
        return ExitStatus.DONE;
    }

    private static List<ChannelStatus> read(Settings settings) throws IOException {
        List<ChannelStatus> statuses = new ArrayList<>();
        for (String channel : Channels.withStatus(settings)) {
            statuses.add(ChannelStatus.read(Channels.relayDir(settings), channel));
        }
        return statuses;
    }

    /** Ends with a signal, or when nobody reads the output any more. */
    private static void watch(Settings settings, PrintWriter out) throws IOException {
        StatusLines lines = new StatusLines();
        try {
            for (long round = 0; !out.checkError(); round++) {
                List<ChannelStatus> statuses = read(settings);
                if (settings.isOn(Option.JSON)) {
                    printJson(statuses, out);
                } else {
                    lines.print(statuses, round % LINES_PER_HEADING == 0, out);
                }
                out.flush();
                Thread.sleep(WATCH_MILLIS - System.currentTimeMillis() % WATCH_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void printText(ChannelStatus status, PrintWriter out) {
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

    private static void printJson(List<ChannelStatus> statuses, PrintWriter out) throws IOException {
        List<Map<String, @Nullable Object>> channels = new ArrayList<>();
        for (ChannelStatus status : statuses) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            for (Map.Entry<StatusField, @Nullable Object> field :
                    status.fields().entrySet()) {
                fields.put(field.getKey().label(), field.getValue());
            }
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
