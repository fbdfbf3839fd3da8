/** Wires log, planner and sink together, with pacing and retries. Uses every other area of the library. */
@NullMarked
package dev.baton.applier.engine;

import org.jspecify.annotations.NullMarked;
