package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.value.BinaryJson;
import dev.baton.applier.binlog.value.BinaryJson.Container;
import dev.baton.applier.binlog.value.BinaryJson.Node;
import dev.baton.applier.binlog.value.BinaryJson.Opaque;
import dev.baton.applier.binlog.value.BinaryJson.Real;
import dev.baton.applier.binlog.value.BinaryJson.Whole;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.JsonText;
import dev.baton.applier.binlog.value.Temporal;
import java.math.BigDecimal;

/**
 * Writes a binary JSON value as an SQL expression that yields it again. JSON text has no decimals, dates or bytes, so
 * the parts that text would change are built from typed expressions.
 */
final class JsonSql {

    /** The server's JSON parser reads whole numbers from here on as unsigned. */
    private static final long FIRST_UNSIGNED = 1L << 32;

    /** With more digits than fit in this, or an exponent, some versions' JSON parser is off in the last bit. */
    private static final int EXACT_REAL_LENGTH = 16;

    private static final int MAX_SCALE = 30;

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
            JsonText.write(text, node, "");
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

    private static void opaque(ByteSink out, Opaque value) {
        byte[] bytes = value.bytes();
        switch (value.typeCode()) {
            case Opaque.DECIMAL -> out.text(decimal(value));
            case Opaque.DATE -> Literals.temporal(out.text("DATE"), ColumnType.DATE, value.temporal());
            case Opaque.TIME -> time(out, value.temporal());
            case Opaque.DATETIME -> Literals.temporal(out.text("TIMESTAMP"), ColumnType.DATETIME, value.temporal());
            case Opaque.TIMESTAMP -> {
                Literals.temporal(out.text(TYPED_START + "TIMESTAMP"), ColumnType.TIMESTAMP, value.temporal());
                endTyped(out, "TIMESTAMP(6)");
            }
            case Opaque.VARBINARY -> Literals.string(out, bytes, 0, bytes.length);
            case Opaque.BLOB -> typed(out, bytes, "BLOB");
            case Opaque.BINARY -> typed(out, bytes, "BINARY(" + bytes.length + ")");
            case Opaque.BIT -> {
                // 5.7 gives this type to every hexadecimal literal.
                if (bytes.length == 0 || bytes.length > Long.BYTES) {
                    throw new UnstorableException("a JSON value of SQL type BIT and " + bytes.length + " bytes");
                }
                Literals.unsigned(out.text(TYPED_START), ByteReader.bigEndian(bytes, 0, bytes.length));
                endTyped(out, "BIT(" + 8 * bytes.length + ")");
            }
            case Opaque.MEDIUMBLOB -> widened(out, bytes, 1 << 16);
            case Opaque.LONGBLOB -> widened(out, bytes, 1 << 24);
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

    private static String decimal(Opaque stored) {
        BigDecimal value = stored.decimal();
        int scale = value.scale();
        if (scale > MAX_SCALE || value.precision() > Decimals.MAX_PRECISION) {
            // No type is declared so long, but a literal keeps all its digits.
            return value.toPlainString();
        }
        return "CAST(" + value.toPlainString() + " AS DECIMAL(" + Math.min(stored.precision(), Decimals.MAX_PRECISION)
                + "," + scale + "))";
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
}
