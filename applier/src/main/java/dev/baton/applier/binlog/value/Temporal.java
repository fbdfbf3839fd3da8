package dev.baton.applier.binlog.value;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;

/**
 * The fields of a DATE, TIME, DATETIME or TIMESTAMP (in UTC). Those that a type lacks are 0, as are all of a zero date.
 * The date need not exist, and a TIME's hours run to 838.
 */
public record Temporal(boolean negative, int year, int month, int day, int hour, int minute, int second, int micros) {
    /** The lowest bits of the {@link #packed} form. */
    static final int MICROS_BITS = 24;

    private static final int FRACTION_DIGITS = 6;

    /** As MySQL shows it in such a column. Digits that a native replica hides beyond the column's are shown too. */
    public String text(WireType wire) {
        StringBuilder text = new StringBuilder(negative ? "-" : "");
        boolean hasDate = !wire.type().isTime();
        if (hasDate) {
            text.append(padded(year, 4) + "-" + padded(month, 2) + "-" + padded(day, 2));
        }
        if (wire.type() != ColumnType.DATE) {
            text.append((hasDate ? " " : "") + padded(hour, 2) + ":" + padded(minute, 2) + ":" + padded(second, 2));
            String fraction = padded(micros, FRACTION_DIGITS);
            int digits = fraction.length();
            while (digits > wire.size() && fraction.charAt(digits - 1) == '0') {
                digits--;
            }
            text.append(digits == 0 ? "" : ".").append(fraction, 0, digits);
        }
        return text.toString();
    }

    public Temporal withMicros(int other) {
        return new Temporal(negative, year, month, day, hour, minute, second, other);
    }

    private static String padded(int number, int digits) {
        String text = Integer.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }

    /** Reads the numbers between the separators. The date need not exist. */
    public static Temporal parse(byte[] text, boolean hasDate) {
        boolean negative = text[0] == '-';
        int[] fields = new int[7];
        int field = hasDate ? 0 : 3;
        int digits = 0;
        for (int i = negative ? 1 : 0; i < text.length; i++) {
            if (text[i] >= '0' && text[i] <= '9') {
                fields[field] = fields[field] * 10 + (text[i] - '0');
                digits++;
            } else {
                field++;
                digits = 0;
            }
        }
        for (; field == fields.length - 1 && digits < FRACTION_DIGITS; digits++) {
            fields[field] *= 10;
        }
        return new Temporal(negative, fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]);
    }

    /** Reads what {@link #packed} gives. From the lowest bit: 24 of microseconds, 6 of seconds, 6 of minutes, the hours. */
    public static Temporal unpack(long packed, boolean hasDate) {
        long size = Math.abs(packed);
        long date = hasDate ? size >> 41 : 0;
        int months = (int) (date >> 5);
        int hours = (int) (size >> 36) & (hasDate ? 31 : 1023);
        return new Temporal(
                packed < 0,
                months / 13,
                months % 13,
                (int) (date & 31),
                hours,
                (int) (size >> 30 & 63),
                (int) (size >> 24 & 63),
                (int) (size & 0xFFFFFF));
    }

    /** MySQL's packed form, which orders as the values do. */
    public long packed() {
        long date = (year * 13L + month) << 5 | day;
        long clock = (long) hour << 12 | minute << 6 | second;
        long packed = (date << 17 | clock) << MICROS_BITS | micros;
        return negative ? -packed : packed;
    }
}
