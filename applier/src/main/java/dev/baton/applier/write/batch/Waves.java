package dev.baton.applier.write.batch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes to one group of tables, sorted into waves. A change goes into the first wave after all that it conflicts
 * with, so changes of one wave commute: any order of them ends in the same state, and fails if the source's order does.
 */
final class Waves {
    private final List<ScheduledChange> changes = new ArrayList<>();
    private final ResourceWaves resources = new ResourceWaves();
    private int floor;
    private int top = -1;

    /** Finds the wave for changes with these dependencies, and notes that they go there. */
    int place(Dependencies dependencies) {
        if (dependencies.isUnknown()) {
            floor = ++top + 1;
            return top;
        }
        int wave = dependencies.isTrailing() ? top + 1 : firstFreeWave(dependencies, 0);
        for (int i = 0; i < dependencies.size(); i++) {
            resources.use(dependencies.resource(i), dependencies.mode(i), wave);
        }
        top = Math.max(top, wave);
        return wave;
    }

    /** The first wave after all that conflict with the resources from the given one on. */
    int firstFreeWave(Dependencies dependencies, int firstResource) {
        int wave = floor;
        for (int i = firstResource; i < dependencies.size(); i++) {
            wave = Math.max(wave, resources.firstFreeWave(dependencies.resource(i), dependencies.mode(i)));
        }
        return wave;
    }

    void add(ScheduledChange change) {
        changes.add(change);
    }

    /** The last change to the row, unless a barrier has come since: a later change can be folded into it. */
    @Nullable
    ScheduledChange openChangeOf(long row) {
        ScheduledChange last = resources.lastChange(row);
        return last != null && last.wave >= floor ? last : null;
    }

    void setLastChange(long row, ScheduledChange change) {
        resources.setLastChange(row, change);
    }

    boolean mayTouch(long resource) {
        return floor > 0 || resources.contains(resource);
    }

    /** The changes in the order in which to apply them. */
    List<ScheduledChange> sorted() {
        List<ScheduledChange> sorted = new ArrayList<>(changes);
        sorted.removeIf(change -> change.cancelled);
        sorted.sort(ScheduledChange::compare);
        return sorted;
    }
}
