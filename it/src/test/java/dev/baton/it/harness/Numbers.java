package dev.baton.it.harness;

/** Rows to fill a table with, in SQL that 5.7 also runs. */
public final class Numbers {
    private static final String DIGITS = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4"
            + " UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";

    private Numbers() {}

    /** A derived table whose column {@code n} holds 1 to {@code last}, in no order. */
    public static String upTo(int last) {
        StringBuilder sum = new StringBuilder("1");
        StringBuilder tables = new StringBuilder("(SELECT 1) one");
        for (long place = 1; place < last; place *= 10) {
            sum.append(" + %1$d * d%1$d.d".formatted(place));
            tables.append(", %s d%d".formatted(DIGITS, place));
        }
        return "(SELECT %s n FROM %s HAVING n <= %d) numbers".formatted(sum, tables, last);
    }
}
