package dev.baton.applier.types;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;

/**
 * The fields of a DATE, TIME, DATETIME or TIMESTAMP (in UTC). Those that a type lacks are 0, as are all of a zero date.
 * The date need not exist, and a TIME's hours run to 838.
 */
public record Temporal(boolean negative, int year, int month, int day, int hour, int minute, int second, int micros) {
    /** As MySQL shows it in such a column. Digits that a native replica hides beyond the column's are shown too. */
    public String text(WireType wire) {
        StringBuilder text = new StringBuilder(negative ? "-" : "");
        boolean hasDate = wire.type() != ColumnType.TIME && wire.type() != ColumnType.OLD_TIME;
        if (hasDate) {
            text.append(padded(year, 4) + "-" + padded(month, 2) + "-" + padded(day, 2));
        }
        if (wire.type() != ColumnType.DATE) {
            text.append((hasDate ? " " : "") + padded(hour, 2) + ":" + padded(minute, 2) + ":" + padded(second, 2));
            String fraction = padded(micros, 6);
            int digits = fraction.length();
            while (digits > wire.size() && fraction.charAt(digits - 1) == '0') {
                digits--;
            }
            text.append(digits == 0 ? "" : ".").append(fraction, 0, digits);
        }
        return text.toString();
    }

    private static String padded(int number, int digits) {
        String text = Integer.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
