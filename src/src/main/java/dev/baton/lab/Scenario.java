package dev.baton.lab;

import dev.baton.admin.web.Templates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * An experiment: one load, which each variant gets in turn.
 *
 * @param text the file that describes it
 * @param durable whether a throwaway target syncs each commit to disk
 * @param catchUpLimit how long after the load a variant may take
 */
public record Scenario(
        String title,
        String text,
        Load load,
        List<Variant> variants,
        boolean durable,
        Duration sampleInterval,
        Duration catchUpLimit) {
    /** The shipped scenarios. */
    public static final List<String> EXAMPLES = List.of("cap", "burst", "ramp", "huge", "delay", "stalls");

    /** A replica with some settings, whose lag is measured. */
    public sealed interface Variant {
        String name();

        /** What sets it apart from the defaults. */
        List<String> options();
    }

    /** baton, with options of its {@code run} command. */
    public record Baton(String name, List<String> options) implements Variant {}

    /** MySQL's own replica, with options of mysqld. */
    public record Native(String name, List<String> serverOptions, long delaySeconds) implements Variant {
        @Override
        public List<String> options() {
            List<String> options = new ArrayList<>(serverOptions);
            if (delaySeconds > 0) {
                options.add("SOURCE_DELAY=" + delaySeconds);
            }
            return options;
        }
    }

    /** The text of one of the {@link #EXAMPLES}. */
    public static String example(String name) {
        return Templates.resource(Scenario.class, "examples/" + name + ".cnf");
    }
}
