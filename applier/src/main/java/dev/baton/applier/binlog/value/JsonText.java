package dev.baton.applier.binlog.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.JsonForm;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.BinaryJson.Container;
import dev.baton.applier.binlog.value.BinaryJson.Node;
import dev.baton.applier.binlog.value.BinaryJson.Opaque;
import dev.baton.applier.binlog.value.BinaryJson.Real;
import dev.baton.applier.binlog.value.BinaryJson.Text;
import dev.baton.applier.binlog.value.BinaryJson.Whole;
import dev.baton.applier.binlog.value.BinaryJson.Word;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Spells binary JSON for people, as the server does. Typed values lose their types in that. */
public final class JsonText {
    private static final List<String> OPERATIONS = List.of("replace", "insert", "remove");

    private JsonText() {}

    public static String document(byte[] bytes, int start, int end) {
        ByteSink out = new ByteSink(end - start);
        write(out, BinaryJson.read(bytes, start, end), " ");
        return new String(out.array(), 0, out.size(), UTF_8);
    }

    /** The changes of a partial update, such as {@code replace $.a = 1; remove $.b}. */
    public static String diffs(byte[] bytes, int start, int end) {
        StringJoiner changes = new StringJoiner("; ");
        for (ByteReader in = new ByteReader(bytes, start, end); in.remaining() > 0; ) {
            int code = in.u8();
            if (code >= OPERATIONS.size()) {
                throw JsonForm.malformed();
            }
            String change = OPERATIONS.get(code) + " " + in.packedText();
            boolean hasValue = code != JsonForm.REMOVE;
            changes.add(hasValue ? change + " = " + document(bytes, in.skip(in.packed()), in.position()) : change);
        }
        return changes.toString();
    }

    /** @param space follows each comma and colon */
    public static void write(ByteSink out, Node node, String space) {
        if (node instanceof Container container) {
            out.u8(container.isObject() ? '{' : '[');
            for (int i = 0; i < container.values().size(); i++) {
                if (i > 0) {
                    out.u8(',').text(space);
                }
                if (container.isObject()) {
                    quote(out, container.keys().get(i)).u8(':').text(space);
                }
                write(out, container.values().get(i), space);
            }
            out.u8(container.isObject() ? '}' : ']');
        } else if (node instanceof Text text) {
            quote(out, text.bytes());
        } else if (node instanceof Whole whole) {
            out.text(whole.unsigned() ? Long.toUnsignedString(whole.value()) : Long.toString(whole.value()));
        } else if (node instanceof Real real) {
            out.text(Double.toString(real.value()));
        } else if (node instanceof Opaque opaque) {
            out.text(opaque(opaque));
        } else {
            out.text(((Word) node).text());
        }
    }

    /** Appends UTF-8 text as a JSON string. */
    private static ByteSink quote(ByteSink out, byte[] text) {
        out.u8('"');
        for (byte next : text) {
            if (next >= 0 && next < ' ') {
                out.text("\\u00").text(HexFormat.of().toHexDigits(next));
            } else {
                (next == '"' || next == '\\' ? out.u8('\\') : out).u8(next);
            }
        }
        return out.u8('"');
    }

    private static String opaque(Opaque value) {
        return switch (value.typeCode()) {
            case Opaque.DECIMAL -> value.decimal().toPlainString();
            case Opaque.DATE -> temporal(ColumnType.DATE, value);
            case Opaque.TIME -> temporal(ColumnType.TIME, value);
            case Opaque.DATETIME, Opaque.TIMESTAMP -> temporal(ColumnType.DATETIME, value);
            default ->
                "\"base64:type" + value.typeCode() + ":" + Base64.getEncoder().encodeToString(value.bytes()) + "\"";
        };
    }

    private static String temporal(ColumnType type, Opaque value) {
        return "\"" + value.temporal().text(new WireType(type, 6)) + "\"";
    }
}
