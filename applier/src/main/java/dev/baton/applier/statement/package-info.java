/** Decides what to run on the target for a logged statement. Only {@code ServerObjects} does I/O. */
@NullMarked
package dev.baton.applier.statement;

import org.jspecify.annotations.NullMarked;
