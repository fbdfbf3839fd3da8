package dev.baton.channel.checks;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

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

    public Finding(Level level, Topic topic, String message, String fix) {
        this(level, topic, StopException.UNNUMBERED, message, fix);
    }

    public static Finding warning(Topic topic, String message, String fix) {
        return new Finding(Level.WARNING, topic, message, fix);
    }

    public static Finding of(Level level, Topic topic, StopException stop) {
        return new Finding(level, topic, stop.errorNumber(), stop.summary(), stop.remedy());
    }

    /** Stops with all that are fatal, and logs the others after the prefix. */
    static void requireNoneFatal(List<Finding> findings, String prefix) {
        List<Finding> fatal = new ArrayList<>();
        for (Finding finding : findings) {
            if (finding.level == Level.FATAL) {
                fatal.add(finding);
            } else if (finding.topic != Topic.CONNECTION) {
                LoggerFactory.getLogger(Finding.class)
                        .warn("{}{}", prefix, Printable.of(finding.message + " " + finding.fix));
            }
        }
        if (!fatal.isEmpty()) {
            throw new StopException(
                    fatal.get(0).error,
                    fatal.stream().map(Finding::message).collect(Collectors.joining("\n  ")),
                    fatal.stream().map(Finding::fix).collect(Collectors.joining("\n  ")));
        }
    }

    public boolean fails() {
        return level != Level.WARNING;
    }
}
