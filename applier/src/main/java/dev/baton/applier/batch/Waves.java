package dev.baton.applier.batch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The changes to one group of tables, sorted into waves. A change goes into the first wave after all that it conflicts
 * with, so changes of one wave commute: any order of them ends in the same state, and fails if the source's order does.
 */
final class Waves {
    /** The last waves in which a resource was taken and released, and for a row its last change. */
    static final class Use {
        int taken = -1;
        int released = -1;

        @Nullable
        Change last;
    }

    private final List<Change> changes = new ArrayList<>();
    private final Map<Long, Use> uses = new HashMap<>();
    private int floor;
    private int top = -1;

    /** Finds the wave for changes with this footprint, and notes that they go there. */
    int place(Footprint footprint) {
        if (footprint.isUnknown()) {
            floor = ++top + 1;
            return top;
        }
        int wave = floor;
        for (int i = 0; i < footprint.size(); i++) {
            Use use = uses.get(footprint.resource(i));
            if (use != null) {
                int mode = footprint.mode(i);
                wave = Math.max(wave, (mode & Footprint.TAKES) != 0 ? use.released + 1 : 0);
                wave = Math.max(wave, (mode & Footprint.RELEASES) != 0 ? use.taken + 1 : 0);
            }
        }
        for (int i = 0; i < footprint.size(); i++) {
            Use use = use(footprint.resource(i));
            int mode = footprint.mode(i);
            use.taken = (mode & Footprint.TAKES) != 0 ? Math.max(use.taken, wave) : use.taken;
            use.released = (mode & Footprint.RELEASES) != 0 ? Math.max(use.released, wave) : use.released;
            use.last = null;
        }
        top = Math.max(top, wave);
        return wave;
    }

    void add(Change change) {
        changes.add(change);
    }

    Use use(long resource) {
        return uses.computeIfAbsent(resource, unused -> new Use());
    }

    /** Whether no barrier has come since the change, so that a later one can still be folded into it. */
    boolean isOpen(Change change) {
        return change.wave >= floor;
    }

    boolean mayTouch(long resource) {
        return floor > 0 || uses.containsKey(resource);
    }

    /** The changes in the order in which to apply them. */
    List<Change> sorted() {
        List<Change> sorted = new ArrayList<>(changes);
        sorted.removeIf(change -> change.cancelled);
        sorted.sort(Change::compare);
        return sorted;
    }
}
