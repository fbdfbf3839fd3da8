package dev.baton.applier.batch;

import java.util.Arrays;

/**
 * What a change depends on: resources, such as one value of one key, each known by a hash. Two changes conflict if one
 * takes a resource that the other releases. A hash collision can only add a conflict.
 */
final class Footprint {
    static final int TAKES = 1;
    static final int RELEASES = 2;
    static final int EXCLUSIVE = TAKES | RELEASES;

    private long[] resources = new long[8];
    private int[] modes = new int[8];
    private int size;
    private boolean unknown;

    void clear() {
        size = 0;
        unknown = false;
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
