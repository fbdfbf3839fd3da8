/** What baton keeps in its own schema on the target. */
@NullMarked
package dev.baton.applier.write.checkpoint;

import org.jspecify.annotations.NullMarked;
