package dev.baton.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.baton.channel.StatusField;
import dev.baton.channel.StatusFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The status command. It reads only the relay folder, so it answers whether or not baton or the servers run. */
final class Status {
    private Status() {}

    static int print(Settings settings, PrintWriter out) throws IOException {
        Path relayDir = settings.relayDir();
        List<String> known = StatusFile.channelsIn(relayDir);
        Collection<String> channels = settings.chosenChannels().isEmpty() ? known : settings.chosenChannels();
        if (known.isEmpty() || !known.containsAll(channels)) {
            throw Replicate.noSuchChannel(relayDir, known);
        }
        List<Map<StatusField, String>> reports = new ArrayList<>();
        for (String channel : channels) {
            reports.add(StatusFile.read(relayDir, channel));
        }
        if (settings.isOn(Option.JSON)) {
            printJson(reports, out);
        } else {
            printText(reports, out);
        }
        return Main.DONE;
    }

    private static void printText(List<Map<StatusField, String>> reports, PrintWriter out) {
        int width = StatusField.SQL_ERROR_TIME.label().length();
        for (int i = 0; i < reports.size(); i++) {
            out.print(i == 0 ? "" : "\n");
            reports.get(i).forEach((field, value) -> {
                String line = " ".repeat(width - field.label().length()) + field.label() + ": "
                        + value.replaceAll("\n *", "\n" + " ".repeat(width + 2));
                out.println(line.stripTrailing());
            });
        }
    }

    private static void printJson(List<Map<StatusField, String>> reports, PrintWriter out) throws IOException {
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).useDefaultPrettyPrinter();
            json.writeStartArray();
            for (Map<StatusField, String> report : reports) {
                json.writeStartObject();
                for (Map.Entry<StatusField, String> field : report.entrySet()) {
                    if (field.getKey().isNumber()) {
                        json.writeNumberField(field.getKey().label(), Long.parseLong(field.getValue()));
                    } else {
                        json.writeStringField(field.getKey().label(), field.getValue());
                    }
                }
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        out.println();
    }
}
