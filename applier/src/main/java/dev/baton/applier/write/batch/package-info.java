/** Folds and reorders the changes of many transactions, where that changes no outcome. No I/O. */
@NullMarked
package dev.baton.applier.write.batch;

import org.jspecify.annotations.NullMarked;
