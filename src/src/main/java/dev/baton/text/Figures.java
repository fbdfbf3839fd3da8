package dev.baton.text;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** Writes numbers for people, the same in every locale. */
public final class Figures {
    private Figures() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Such as "1 row" and "2 rows". */
    public static String counted(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** How fast a count has risen. One that has fallen was started again by a new process. */
    public static double perSecond(long rise, long millis) {
        return rise <= 0 || millis <= 0 ? 0 : rise * 1e3 / millis;
    }

    /** With its fraction, if it has one. */
    public static String number(double number) {
        return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT)).format(number);
    }

    /** Such as 12 ms, 29.9 s, 4 min 10 s or 3 h 5 min. */
    public static String time(double seconds) {
        long whole = Math.round(seconds);
        if (Math.round(seconds * 1000) < 1000) {
            return Math.round(seconds * 1000) + " ms";
        } else if (whole < 120) {
            return String.format(Locale.ROOT, "%.1f s", seconds);
        }
        return whole < 7200
                ? whole / 60 + " min " + whole % 60 + " s"
                : whole / 3600 + " h " + whole / 60 % 60 + " min";
    }

    public static String bytes(long bytes) {
        int power = (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %siB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
    }
}
