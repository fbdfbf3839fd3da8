/** Decides what becomes of each mapped table, and turns its rows into the target's. */
@NullMarked
package dev.baton.applier.plan;

import org.jspecify.annotations.NullMarked;
