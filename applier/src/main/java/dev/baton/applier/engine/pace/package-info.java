/** Decides when the next transaction may start: delays, caps, pauses and stopping points. */
@NullMarked
package dev.baton.applier.engine.pace;

import org.jspecify.annotations.NullMarked;
