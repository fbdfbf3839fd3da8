package dev.baton.admin.web;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/**
 * A range of values with round marks on it.
 *
 * @param step from one mark to the next
 * @param unit the value that a mark writes as 1, followed by the suffix
 */
record Axis(double from, double to, double step, double unit, String suffix) {
    /** As many as have room on a phone. */
    private static final int MAX_STEPS = 5;

    private static final double HOUR = 3600;
    private static final double MINUTE = 60;

    /** A mark, and how far along the axis it is, from 0 to 1. */
    record Mark(double share, String label) {}

    /** For seconds, which it writes in the unit that suits the range. */
    static Axis ofTime(double from, double to) {
        double span = to - from;
        if (span > 3 * HOUR) {
            return of(from, to, HOUR, " h");
        } else if (span > 3 * MINUTE) {
            return of(from, to, MINUTE, " min");
        }
        return span < 1 ? of(from, to, 0.001, " ms") : ofSeconds(from, to);
    }

    static Axis ofSeconds(double from, double to) {
        return of(from, to, 1, " s");
    }

    /** For counts from zero. Its marks are whole numbers. */
    static Axis ofCount(double max) {
        if (max >= 2e6) {
            return of(0, max, 1e6, "M");
        }
        return max >= 5e3 ? of(0, max, 1e3, "k") : of(0, Math.max(max, MAX_STEPS - 1), 1, "");
    }

    private static Axis of(double from, double to, double unit, String suffix) {
        double least = (to - from) / unit / MAX_STEPS;
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        double ratio = least / power;
        int factor = ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10;
        return new Axis(from, to, factor * power * unit, unit, suffix);
    }

    /** The same axis, long enough to end on a mark. */
    Axis roundedUp() {
        return new Axis(from, Math.ceil(to / step - 1e-9) * step, step, unit, suffix);
    }

    double share(double value) {
        return (value - from) / (to - from);
    }

    List<Mark> marks() {
        List<Mark> marks = new ArrayList<>();
        for (long i = (long) Math.ceil(from / step - 1e-9); i <= to / step + 1e-9; i++) {
            BigDecimal number = new BigDecimal(i * step / unit, MathContext.DECIMAL32).stripTrailingZeros();
            marks.add(new Mark(share(i * step), i == 0 ? "0" : number.toPlainString() + suffix));
        }
        return marks;
    }
}
