/** Writes a transaction's steps, rows and statements alike, on one connection to the target. */
@NullMarked
package dev.baton.applier.write.connection;

import org.jspecify.annotations.NullMarked;
