/**
 * Gets steps onto the target exactly once: batches, writers and the checkpoint. Uses plan and the areas before it.
 */
@NullMarked
package dev.baton.applier.write;

import org.jspecify.annotations.NullMarked;
