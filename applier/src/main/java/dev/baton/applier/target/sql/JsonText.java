package dev.baton.applier.target.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.JsonForm;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.target.sql.BinaryJson.Container;
import dev.baton.applier.target.sql.BinaryJson.Node;
import dev.baton.applier.target.sql.BinaryJson.Opaque;
import dev.baton.applier.target.sql.BinaryJson.Real;
import dev.baton.applier.target.sql.BinaryJson.Text;
import dev.baton.applier.target.sql.BinaryJson.Whole;
import dev.baton.applier.target.sql.BinaryJson.Word;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** Spells binary JSON for people, as the server does. Typed values lose their types in that. */
public final class JsonText {
    private static final List<String> OPERATIONS = List.of("replace", "insert", "remove");

    private JsonText() {}

    public static String document(byte[] bytes, int start, int end) {
        ByteSink out = new ByteSink(end - start);
        write(out, BinaryJson.read(bytes, start, end));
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
            String change = OPERATIONS.get(code) + " " + in.text(in.packed());
            boolean hasValue = !OPERATIONS.get(code).equals("remove");
            changes.add(hasValue ? change + " = " + document(bytes, in.skip(in.packed()), in.position()) : change);
        }
        return changes.toString();
    }

    private static void write(ByteSink out, Node node) {
        if (node instanceof Container container) {
            out.u8(container.isObject() ? '{' : '[');
            for (int i = 0; i < container.values().size(); i++) {
                out.text(i == 0 ? "" : ", ");
                if (container.isObject()) {
                    JsonSql.quote(out, container.keys().get(i)).text(": ");
                }
                write(out, container.values().get(i));
            }
            out.u8(container.isObject() ? '}' : ']');
        } else if (node instanceof Text text) {
            JsonSql.quote(out, text.bytes());
        } else if (node instanceof Whole whole) {
            out.text(whole.unsigned() ? Long.toUnsignedString(whole.value()) : Long.toString(whole.value()));
        } else if (node instanceof Real real) {
            out.text(Double.toString(real.value()));
        } else if (node instanceof Opaque opaque) {
            out.text(opaque(opaque.typeCode(), opaque.bytes()));
        } else {
            out.text(((Word) node).text());
        }
    }

    private static String opaque(int typeCode, byte[] bytes) {
        return switch (typeCode) {
            case JsonSql.DECIMAL -> JsonSql.decimalValue(bytes).toPlainString();
            case JsonSql.DATE -> temporal(ColumnType.DATE, bytes);
            case JsonSql.TIME -> temporal(ColumnType.TIME, bytes);
            case JsonSql.DATETIME, JsonSql.TIMESTAMP -> temporal(ColumnType.DATETIME, bytes);
            default -> "\"base64:type" + typeCode + ":" + Base64.getEncoder().encodeToString(bytes) + "\"";
        };
    }

    private static String temporal(ColumnType type, byte[] bytes) {
        return "\"" + JsonSql.unpack(type, bytes).text(new WireType(type, 6)) + "\"";
    }
}
