package dev.baton.applier.write.checkpoint;

import org.jspecify.annotations.Nullable;

/** Says how to learn, after a crash, whether a change that cannot be rolled back has reached the target. */
public record NonAtomicIntent(Evidence evidence, String value) {
    /** What the value is. */
    public enum Evidence {
        /** The GTID under which the statement runs. The target skips it if it has that. */
        GTID,
        /** A digest of the definitions before the statement. */
        DEFINITIONS,
        /** Nothing is needed: running it again does no harm. */
        REPEATABLE,
        /** Nothing can tell. */
        NONE
    }

    static @Nullable NonAtomicIntent parse(@Nullable String text) {
        if (text == null) {
            return null;
        }
        int space = text.indexOf(' ');
        return new NonAtomicIntent(Evidence.valueOf(text.substring(0, space)), text.substring(space + 1));
    }

    String encode() {
        return evidence + " " + value;
    }
}
