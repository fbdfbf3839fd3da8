package dev.baton.applier.write.batch;

import org.jspecify.annotations.Nullable;

/**
 * For each resource, the first waves in which it can be taken and released, and for a row its last change. An open hash
 * table in arrays, since objects for each row would double what the collector has to copy.
 */
final class ResourceWaves {
    private static final long VACANT = 0;

    /** Side by side for each resource: its hash, then the two waves in one number. */
    private long[] entries = new long[2 * 8];

    private @Nullable ScheduledChange[] lastChanges = new ScheduledChange[8];
    private int count;

    boolean contains(long resource) {
        return entries[2 * find(resource)] != VACANT;
    }

    int firstFreeWave(long resource, int mode) {
        long waves = entries[2 * find(resource) + 1];
        int toTake = (mode & Dependencies.TAKES) != 0 ? (int) (waves >>> Integer.SIZE) : 0;
        return Math.max(toTake, (mode & Dependencies.RELEASES) != 0 ? (int) waves : 0);
    }

    void use(long resource, int mode, int wave) {
        if (2 * count >= lastChanges.length) {
            grow();
        }
        int slot = find(resource);
        count += entries[2 * slot] == VACANT ? 1 : 0;
        long waves = entries[2 * slot + 1];
        long toTake = Math.max(waves >>> Integer.SIZE, (mode & Dependencies.RELEASES) != 0 ? wave + 1L : 0);
        long toRelease = Math.max(waves & Integer.MAX_VALUE, (mode & Dependencies.TAKES) != 0 ? wave + 1L : 0);
        entries[2 * slot] = stored(resource);
        entries[2 * slot + 1] = toTake << Integer.SIZE | toRelease;
        lastChanges[slot] = null;
    }

    @Nullable
    ScheduledChange lastChange(long row) {
        return lastChanges[find(row)];
    }

    /** For a row that is in use. */
    void setLastChange(long row, ScheduledChange change) {
        lastChanges[find(row)] = change;
    }

    private static long stored(long resource) {
        return resource | 1;
    }

    /** The resource's slot, or the vacant one that it would get. */
    private int find(long resource) {
        long sought = stored(resource);
        int mask = lastChanges.length - 1;
        int slot = (int) (resource >>> Integer.SIZE) & mask;
        while (entries[2 * slot] != sought && entries[2 * slot] != VACANT) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        long[] oldEntries = entries;
        @Nullable ScheduledChange[] oldChanges = lastChanges;
        entries = new long[2 * oldEntries.length];
        lastChanges = new ScheduledChange[2 * oldChanges.length];
        for (int old = 0; old < oldChanges.length; old++) {
            if (oldEntries[2 * old] != VACANT) {
                int slot = find(oldEntries[2 * old]);
                System.arraycopy(oldEntries, 2 * old, entries, 2 * slot, 2);
                lastChanges[slot] = oldChanges[old];
            }
        }
    }
}
