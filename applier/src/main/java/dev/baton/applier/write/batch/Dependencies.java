package dev.baton.applier.write.batch;

import java.util.Arrays;

/**
 * What a change depends on: resources, such as one value of one key, each known by a hash. Two changes conflict if one
 * takes a resource that the other releases. A hash collision can only add a conflict.
 */
final class Dependencies {
    static final int TAKES = 1;
    static final int RELEASES = 2;
    static final int EXCLUSIVE = TAKES | RELEASES;

    private long[] resources = new long[8];
    private int[] modes = new int[8];
    private int size;
    private boolean unknown;
    private boolean trailing;
    private boolean plain;

    void clear() {
        size = 0;
        unknown = false;
        trailing = false;
        plain = false;
    }

    void add(long resource, int mode) {
        if (size == resources.length) {
            resources = Arrays.copyOf(resources, 2 * size);
            modes = Arrays.copyOf(modes, 2 * size);
        }
        resources[size] = resource;
        modes[size++] = mode;
    }

    /** The change may conflict with anything in its tables. */
    void markUnknown() {
        unknown = true;
    }

    /** The change must follow all earlier ones of its tables. A later one need follow it only if they conflict. */
    void markTrailing() {
        trailing = true;
    }

    boolean isTrailing() {
        return trailing;
    }

    /** Notes whether the change alters no more than its own row, by what has been added so far. */
    void settle() {
        plain = size == 1;
    }

    boolean isPlain() {
        return plain;
    }

    boolean isUnknown() {
        return unknown;
    }

    int size() {
        return size;
    }

    long resource(int index) {
        return resources[index];
    }

    int mode(int index) {
        return modes[index];
    }
}
