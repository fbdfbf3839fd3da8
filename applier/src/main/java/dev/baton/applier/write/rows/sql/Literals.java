package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.value.Temporal;
import java.util.HexFormat;

/** Appends SQL literals, for a session that reads backslashes as escapes. */
final class Literals {
    private Literals() {}

    static void string(ByteSink out, byte[] bytes, int start, int end) {
        quoted(out.text("_binary"), bytes, start, end);
    }

    /** Only ASCII is sent as it is: other bytes in a running statement make everyone's queries of PROCESSLIST fail. */
    private static void quoted(ByteSink out, byte[] bytes, int start, int end) {
        int literal = out.size();
        out.u8('\'');
        int copied = start;
        for (int i = start; i < end; i++) {
            byte next = bytes[i];
            if (next < 0) {
                out.truncate(literal);
                out.text(" X'")
                        .text(HexFormat.of().formatHex(bytes, start, end))
                        .u8('\'');
                return;
            }
            if (next == '\'' || next == '\\' || next == 0) {
                out.bytes(bytes, copied, i).u8('\\').u8(next == 0 ? '0' : next);
                copied = i + 1;
            }
        }
        out.bytes(bytes, copied, end).u8('\'');
    }

    static void utf8(ByteSink out, byte[] bytes, int start, int end) {
        quoted(out.text("_utf8mb4"), bytes, start, end);
    }

    static void signed(ByteSink out, long value) {
        unsigned(value < 0 ? out.u8('-') : out, Math.abs(value));
    }

    static void unsigned(ByteSink out, long value) {
        if (value < 0) {
            out.text(Long.toUnsignedString(value));
        } else {
            padded(out, value, 1);
        }
    }

    /** Appends the quoted text of the fields that the type has. */
    static void temporal(ByteSink out, ColumnType type, Temporal value) {
        out.text(value.negative() ? "'-" : "'");
        boolean hasDate = !type.isTime();
        if (hasDate) {
            padded(out, value.year(), 4).u8('-');
            padded(out, value.month(), 2).u8('-');
            padded(out, value.day(), 2);
        }
        if (type != ColumnType.DATE) {
            padded(hasDate ? out.u8(' ') : out, value.hour(), 2).u8(':');
            padded(out, value.minute(), 2).u8(':');
            padded(out, value.second(), 2);
            if (value.micros() != 0) {
                padded(out.u8('.'), value.micros(), 6);
            }
        }
        out.u8('\'');
    }

    private static ByteSink padded(ByteSink out, long value, int minDigits) {
        int digits = 1;
        for (long rest = value / 10; rest > 0 || digits < minDigits; rest /= 10) {
            digits++;
        }
        int start = out.reserve(digits);
        long rest = value;
        for (int i = start + digits - 1; i >= start; i--, rest /= 10) {
            out.array()[i] = (byte) ('0' + rest % 10);
        }
        return out;
    }

    /** The exponent makes the server read a double. As a decimal, -0 would lose its sign. */
    static void real(ByteSink out, double value) {
        String text = Double.toString(value);
        out.text(text.indexOf('E') < 0 ? text + "e0" : text);
    }
}
