package dev.baton.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import dev.baton.applier.schema.text.CellValue;
import dev.baton.applier.support.Printable;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes reports as JSON: a public record as an object with its components in snake case, an enum in lower case. */
public final class JsonReport implements Closeable {
    private record Field(String name, Method accessor) {}

    private final Map<Class<?>, List<Field>> fields = new HashMap<>();
    private final PrintWriter out;
    private final JsonGenerator json;

    public JsonReport(PrintWriter out) throws IOException {
        this.out = out;
        json = new JsonFactory()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .setCharacterEscapes(new ControlEscapes())
                .setPrettyPrinter(
                        new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
    }

    public static void print(PrintWriter out, Object report) throws IOException {
        try (JsonReport json = new JsonReport(out)) {
            json.write(report);
        }
    }

    /** For the frame of a report that is too large to hold. */
    public JsonGenerator generator() {
        return json;
    }

    public void write(@Nullable Object value) throws IOException {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            json.writeObject(value);
        } else if (value instanceof CellValue cell) {
            writeCell(cell);
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(item);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                json.writeFieldName(nameOf(field.getKey()));
                write(field.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Record record && !(value instanceof TableName)) {
            json.writeStartObject();
            writeFields(record);
            json.writeEndObject();
        } else {
            json.writeString(nameOf(value));
        }
    }

    private static String nameOf(Object value) {
        return value instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : value.toString();
    }

    private void writeCell(CellValue cell) throws IOException {
        switch (cell.kind()) {
            case NULL -> json.writeNull();
            case NUMBER -> json.writeNumber(cell.text());
            case TEXT -> json.writeString(cell.text());
            case HEX, EITHER_SIGN, JSON_DIFF -> write(Map.of(cell.kind(), cell.text()));
        }
    }

    /** Adds a record's components to the open object. */
    public void writeFields(Record record) throws IOException {
        for (Field field : fields.computeIfAbsent(record.getClass(), JsonReport::fieldsOf)) {
            try {
                json.writeFieldName(field.name());
                write(field.accessor().invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(record.getClass() + " is no public record", e);
            }
        }
    }

    private static List<Field> fieldsOf(Class<?> type) {
        return Stream.of(type.getRecordComponents())
                .map(component -> new Field(
                        component.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT),
                        component.getAccessor()))
                .toList();
    }

    @Override
    public void close() throws IOException {
        json.close();
        out.println();
    }

    /** JSON itself escapes only the first 32 of the characters that act on a terminal. */
    private static final class ControlEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1L;
        private static final int DELETE = 0x7F;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[DELETE] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return Printable.isControl(character)
                    ? new SerializedString(Printable.of(Character.toString(character)))
                    : null;
        }
    }
}
