package dev.baton.check;

import dev.baton.applier.error.StopException;

/**
 * Something that a check has found.
 *
 * @param error the number that MySQL has for it, or 0
 */
public record Finding(Level level, Topic topic, int error, String message, String fix) {
    /** How much it matters. */
    public enum Level {
        /** Replication goes on, with the values intact unless their loss is allowed. */
        WARNING,
        /** It would stop, or alter values. */
        PROBLEM,
        /** It surely cannot work, so {@code run} refuses to start. */
        FATAL
    }

    /** What it is about. */
    public enum Topic {
        CONNECTION,
        SETTING,
        PRIVILEGE,
        TABLE,
        TRIGGER,
        KEY,
        COLUMN_ORDER,
        TYPE,
        VALUE
    }

    Finding(Level level, Topic topic, String message, String fix) {
        this(level, topic, StopException.UNNUMBERED, message, fix);
    }

    static Finding of(Level level, Topic topic, StopException stop) {
        return new Finding(level, topic, stop.errorNumber(), stop.summary(), stop.remedy());
    }

    boolean fails() {
        return level != Level.WARNING;
    }
}
