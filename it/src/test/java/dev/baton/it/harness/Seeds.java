package dev.baton.it.harness;

import java.util.stream.LongStream;

/** The seeds that the system property {@code baton.seeds} names, as {@code 7} or {@code 1-200}. */
public final class Seeds {
    private Seeds() {}

    public static LongStream range(String byDefault) {
        String[] range = System.getProperty("baton.seeds", byDefault).split("-", 2);
        return LongStream.rangeClosed(Long.parseLong(range[0]), Long.parseLong(range[range.length - 1]));
    }
}
