package dev.baton.applier.plan.rows;

import java.util.List;
import java.util.Set;

/**
 * Where the columns of a shard go while its table and the shared one are at different stages of a change. All names
 * are the target's, in lower case.
 *
 * @param places for each of the shard's columns its place, or {@link #DROPPED}
 * @param retyped those that convert without a flag, as long as each value stays the same
 * @param required those that an insert must give, since the shard's default is not the target's
 */
public record Alignment(List<String> places, Set<String> retyped, Set<String> required) {
    /** The place of a column that the target has already dropped. */
    public static final String DROPPED = "";
}
