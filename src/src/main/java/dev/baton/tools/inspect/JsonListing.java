package dev.baton.tools.inspect;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.baton.applier.schema.text.CellValue;
import dev.baton.text.JsonReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists as one JSON object, which is complete also when the log is damaged. */
public final class JsonListing implements Listing {
    private final JsonReport report;
    private final JsonGenerator json;
    private boolean inEvent;
    private boolean inRows;

    public JsonListing(PrintWriter out) throws IOException {
        report = new JsonReport(out);
        json = report.generator();
        json.writeStartObject();
        json.writeArrayFieldStart("events");
    }

    @Override
    public void event(ListedEvent entry) throws IOException {
        endEvent();
        json.writeStartObject();
        inEvent = true;
        report.writeFields(entry);
    }

    @Override
    public void row(@Nullable Map<String, CellValue> before, @Nullable Map<String, CellValue> after)
            throws IOException {
        if (!inRows) {
            json.writeArrayFieldStart("rows");
            inRows = true;
        }
        json.writeStartObject();
        json.writeFieldName("before");
        report.write(before);
        json.writeFieldName("after");
        report.write(after);
        json.writeEndObject();
    }

    private void endEvent() throws IOException {
        if (inRows) {
            json.writeEndArray();
        }
        if (inEvent) {
            json.writeEndObject();
        }
        inRows = false;
        inEvent = false;
    }

    @Override
    public void end(Summary summary, @Nullable String error) throws IOException {
        endEvent();
        json.writeEndArray();
        json.writeFieldName("summary");
        report.write(summary);
        json.writeStringField("error", error);
        json.writeEndObject();
        report.close();
    }
}
