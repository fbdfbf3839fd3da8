/** What baton keeps in its own schema on the target. */
@NullMarked
package dev.baton.applier.checkpoint;

import org.jspecify.annotations.NullMarked;
