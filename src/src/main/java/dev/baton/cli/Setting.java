package dev.baton.cli;

import dev.baton.channel.UsageException;
import java.util.function.Function;

/**
 * One option's value, as typed.
 *
 * @param channel the only one that it is for, or empty
 * @param origin the file and section that hold it, or empty for the command line
 */
record Setting(Option option, String value, String channel, String origin) {
    /** Reads the value with a parser that throws {@link IllegalArgumentException}. */
    <T> T parse(Function<String, T> parser) {
        try {
            return parser.apply(value);
        } catch (IllegalArgumentException e) {
            String why = String.valueOf(e.getMessage());
            throw new UsageException(
                    (origin.isEmpty() ? "" : origin + ": ") + (why.startsWith("--") ? why : option + ": " + why));
        }
    }

    /** Leaves out the value, which can hold a password. */
    @Override
    public String toString() {
        return option.toString();
    }
}
