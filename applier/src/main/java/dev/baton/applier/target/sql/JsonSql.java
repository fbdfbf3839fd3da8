package dev.baton.applier.target.sql;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.target.sql.BinaryJson.Container;
import dev.baton.applier.target.sql.BinaryJson.Node;
import dev.baton.applier.target.sql.BinaryJson.Opaque;
import dev.baton.applier.target.sql.BinaryJson.Real;
import dev.baton.applier.target.sql.BinaryJson.Text;
import dev.baton.applier.target.sql.BinaryJson.Whole;
import dev.baton.applier.target.sql.BinaryJson.Word;
import dev.baton.applier.types.Decimals;
import dev.baton.applier.types.Temporal;
import java.math.BigDecimal;
import java.util.HexFormat;

/**
 * Writes a binary JSON value as an SQL expression that yields it again. JSON text has no decimals, dates or bytes, so
 * the parts that text would change are built from typed expressions.
 */
final class JsonSql {
    static final int TIMESTAMP = 7;
    static final int DATE = 10;
    static final int TIME = 11;
    static final int DATETIME = 12;
    private static final int VARBINARY = 15;
    private static final int BIT = 16;
    static final int DECIMAL = 246;
    private static final int MEDIUMBLOB = 250;
    private static final int LONGBLOB = 251;
    private static final int BLOB = 252;
    private static final int BINARY = 254;

    /** The server's JSON parser reads whole numbers from here on as unsigned. */
    private static final long FIRST_UNSIGNED = 1L << 32;

    /** With more digits than fit in this, or an exponent, some versions' JSON parser is off in the last bit. */
    private static final int EXACT_REAL_LENGTH = 16;

    /** Some types only a column can have, and JSON_TABLE makes one. */
    private static final String TYPED_START = "(SELECT x FROM JSON_TABLE(JSON_ARRAY(";

    private JsonSql() {}

    static void document(ByteSink out, byte[] bytes, int start, int end) {
        Node root = BinaryJson.read(bytes, start, end);
        if (root instanceof Container || fitsText(root)) {
            expression(out, root);
        } else {
            expression(out.text("CAST("), root);
            out.text(" AS JSON)");
        }
    }

    private static boolean fitsText(Node node) {
        if (node instanceof Container container) {
            for (Node value : container.values()) {
                if (!fitsText(value)) {
                    return false;
                }
            }
            return true;
        }
        if (node instanceof Whole whole) {
            return whole.unsigned()
                    ? Long.compareUnsigned(whole.value(), FIRST_UNSIGNED) >= 0
                    : whole.value() < FIRST_UNSIGNED;
        }
        if (node instanceof Real real) {
            String text = Double.toString(real.value());
            return text.length() <= EXACT_REAL_LENGTH && text.indexOf('E') < 0;
        }
        return !(node instanceof Opaque);
    }

    private static void expression(ByteSink out, Node node) {
        if (fitsText(node)) {
            ByteSink text = new ByteSink();
            text(text, node);
            Literals.utf8(out.text("CAST("), text.array(), 0, text.size());
            out.text(" AS JSON)");
        } else if (node instanceof Container container) {
            out.text(container.isObject() ? "JSON_OBJECT(" : "JSON_ARRAY(");
            for (int i = 0; i < container.values().size(); i++) {
                out.text(i == 0 ? "" : ",");
                if (container.isObject()) {
                    byte[] key = container.keys().get(i);
                    Literals.utf8(out, key, 0, key.length);
                    out.u8(',');
                }
                expression(out, container.values().get(i));
            }
            out.u8(')');
        } else if (node instanceof Whole whole) {
            Literals.signed(out.text("CAST("), whole.value());
            out.text(whole.unsigned() ? " AS UNSIGNED)" : " AS SIGNED)");
        } else if (node instanceof Real real) {
            Literals.real(out, real.value());
        } else {
            opaque(out, (Opaque) node);
        }
    }

    private static void text(ByteSink out, Node node) {
        if (node instanceof Container container) {
            out.u8(container.isObject() ? '{' : '[');
            for (int i = 0; i < container.values().size(); i++) {
                if (i > 0) {
                    out.u8(',');
                }
                if (container.isObject()) {
                    quote(out, container.keys().get(i)).u8(':');
                }
                text(out, container.values().get(i));
            }
            out.u8(container.isObject() ? '}' : ']');
        } else if (node instanceof Text text) {
            quote(out, text.bytes());
        } else if (node instanceof Whole whole && whole.unsigned()) {
            Literals.unsigned(out, whole.value());
        } else if (node instanceof Whole whole) {
            Literals.signed(out, whole.value());
        } else if (node instanceof Real real) {
            out.text(Double.toString(real.value()));
        } else {
            out.text(((Word) node).text());
        }
    }

    static ByteSink quote(ByteSink out, byte[] text) {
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

    private static void opaque(ByteSink out, Opaque value) {
        byte[] bytes = value.bytes();
        switch (value.typeCode()) {
            case DECIMAL -> out.text(decimal(bytes));
            case DATE -> temporal(out.text("DATE"), ColumnType.DATE, bytes);
            case TIME -> time(out, unpack(ColumnType.TIME, bytes));
            case DATETIME -> temporal(out.text("TIMESTAMP"), ColumnType.DATETIME, bytes);
            case TIMESTAMP -> {
                temporal(out.text(TYPED_START + "TIMESTAMP"), ColumnType.TIMESTAMP, bytes);
                endTyped(out, "TIMESTAMP(6)");
            }
            case VARBINARY -> Literals.string(out, bytes, 0, bytes.length);
            case BLOB -> typed(out, bytes, "BLOB");
            case BINARY -> typed(out, bytes, "BINARY(" + bytes.length + ")");
            case BIT -> {
                // 5.7 gives this type to every hexadecimal literal.
                if (bytes.length == 0 || bytes.length > Long.BYTES) {
                    throw new UnstorableException("a JSON value of SQL type BIT and " + bytes.length + " bytes");
                }
                Literals.unsigned(out.text(TYPED_START), ByteReader.bigEndian(bytes, 0, bytes.length));
                endTyped(out, "BIT(" + 8 * bytes.length + ")");
            }
            case MEDIUMBLOB -> widened(out, bytes, 1 << 16);
            case LONGBLOB -> widened(out, bytes, 1 << 24);
            default -> throw new UnstorableException("a JSON value of SQL type " + value.typeCode());
        }
    }

    private static void typed(ByteSink out, byte[] bytes, String type) {
        Literals.string(out.text(TYPED_START), bytes, 0, bytes.length);
        endTyped(out, type);
    }

    private static void endTyped(ByteSink out, String type) {
        out.text("),_utf8mb4'$[0]' COLUMNS(x " + type + " PATH _utf8mb4'$' ERROR ON ERROR)) typed)");
    }

    /** An IF has the type of its longer branch. */
    private static void widened(ByteSink out, byte[] bytes, int length) {
        Literals.string(out.text("IF(TRUE,"), bytes, 0, bytes.length);
        out.text(",CAST(NULL AS BINARY(" + length + ")))");
    }

    static BigDecimal decimalValue(byte[] bytes) {
        ByteReader in = new ByteReader(bytes, 0, bytes.length);
        int precision = in.u8();
        int scale = in.u8();
        int start = in.skip((long) WireType.decimalLength(precision - scale) + WireType.decimalLength(scale));
        return Decimals.read(bytes, start, precision, scale);
    }

    private static String decimal(byte[] bytes) {
        BigDecimal value = decimalValue(bytes);
        int precision = bytes[0] & 0xFF;
        int scale = value.scale();
        if (scale > 30) {
            throw new UnstorableException("a JSON decimal with over 30 digits behind the point");
        }
        return "CAST(" + value.toPlainString() + " AS DECIMAL(" + Math.min(precision, 65) + "," + scale + "))";
    }

    /** Some servers take a TIME into JSON with 32 hours as 24. For those the hours are raised, or the statement fails. */
    private static void time(ByteSink out, Temporal time) {
        if (time.hour() < 32) {
            Literals.temporal(out.text("TIME"), ColumnType.TIME, time);
            return;
        }
        int raised = time.hour() / 24 * 32 + time.hour() % 24;
        out.text("CAST(IF(CAST(CAST('32:00:00' AS TIME) AS JSON)=CAST(TIME'24:00:00' AS JSON),");
        Literals.temporal(
                out,
                ColumnType.TIME,
                new Temporal(time.negative(), 0, 0, 0, raised, time.minute(), time.second(), time.micros()));
        Literals.temporal(out.u8(','), ColumnType.TIME, time);
        out.text(") AS TIME(6))");
    }

    private static void temporal(ByteSink out, ColumnType type, byte[] bytes) {
        Literals.temporal(out, type, unpack(type, bytes));
    }

    /** From the lowest bit: 24 of microseconds, 6 of seconds, 6 of minutes, then the hours and the date. */
    static Temporal unpack(ColumnType type, byte[] bytes) {
        long packed = new ByteReader(bytes, 0, bytes.length).unsigned(Long.BYTES);
        long size = Math.abs(packed);
        int months = (int) (size >> 46);
        int hours = (int) (size >> 36) & (type == ColumnType.TIME ? 1023 : 31);
        return new Temporal(
                packed < 0,
                months / 13,
                months % 13,
                (int) (size >> 41 & 31),
                hours,
                (int) (size >> 30 & 63),
                (int) (size >> 24 & 63),
                (int) (size & 0xFFFFFF));
    }
}
