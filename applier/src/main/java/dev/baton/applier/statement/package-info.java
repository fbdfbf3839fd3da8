/** Decides what to run on the target for a logged statement. Nothing here does I/O. */
@NullMarked
package dev.baton.applier.statement;

import org.jspecify.annotations.NullMarked;
