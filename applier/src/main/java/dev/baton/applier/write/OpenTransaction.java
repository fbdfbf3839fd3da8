package dev.baton.applier.write;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.write.batch.Write;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the {@link Committer} knows of the source's transaction that it is in. */
final class OpenTransaction {
    /** How its steps reach the target. */
    enum Mode {
        /** Held until it ends, then batched with its neighbours. */
        COLLECTED,
        /** Too large to hold, so it streams through one open transaction on the target. */
        IN_PARTS,
        /** Each step runs at once, for what cannot be retried and for finding an error's event. */
        DIRECT
    }

    Mode mode = Mode.COLLECTED;

    /** Under which the target is to log it, or null for one of the target's own. */
    @Nullable
    Gtid gtid;

    /** Steps that have not been handed on. */
    final List<Write> held = new ArrayList<>();

    long heldWeight;
    long rows;

    /** Whether it has begun on the main writer. */
    boolean begun;

    /** Whether it has committed an intent. */
    boolean declared;

    /** Whether that is the first for a non-transactional write, and nothing has been written since. */
    boolean intentUnused;

    boolean hasSteps() {
        return begun || !held.isEmpty();
    }
}
