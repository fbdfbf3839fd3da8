package dev.baton.applier.plan.rules;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/** Tests the values of one column that are not NULL. */
interface ValuePredicate {
    /** The value is given without its length prefix. */
    boolean test(byte[] bytes, int start, int end);

    /** Is shown values before they are tested, in case asking about many at once is quicker. */
    default void prefetch(Supplier<List<ByteBuffer>> values) {}
}
