package dev.baton.tools.inspect;

import dev.baton.applier.schema.text.CellValue;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where an inspection prints. It holds nothing back, so memory does not grow with the log. */
public interface Listing {
    void event(ListedEvent entry) throws IOException;

    /** A row of the last event. An insert has no image before, and a delete has none after. */
    void row(@Nullable Map<String, CellValue> before, @Nullable Map<String, CellValue> after) throws IOException;

    /** @param error why the input could not be read to its end, if it could not */
    void end(Summary summary, @Nullable String error) throws IOException;
}
