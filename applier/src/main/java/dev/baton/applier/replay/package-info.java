/** Reads transactions from a log and turns their events into steps for the target. */
@NullMarked
package dev.baton.applier.replay;

import org.jspecify.annotations.NullMarked;
