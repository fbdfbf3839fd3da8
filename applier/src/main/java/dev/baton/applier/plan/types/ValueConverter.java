package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;

/** Turns a source column's values into a target column's. Used by one thread at a time. */
@FunctionalInterface
public interface ValueConverter {
    /**
     * Appends the target's wire form of a value that is not NULL, with its length prefix if the type has one.
     *
     * @param start where the source's value starts, after its length prefix
     * @return false if what was appended does not mean the same, because it was clamped, rounded or cut
     */
    boolean convert(byte[] source, int start, int end, ByteSink out);
}
