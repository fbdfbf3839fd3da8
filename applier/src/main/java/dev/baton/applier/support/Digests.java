package dev.baton.applier.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Short stand-ins for texts, to store and to compare. They are no protection against forgery. */
public final class Digests {
    private Digests() {}

    public static String of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static String of(byte[] bytes) {
        return UUID.nameUUIDFromBytes(bytes).toString();
    }
}
