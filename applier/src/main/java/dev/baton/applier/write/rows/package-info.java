/** Encodes row changes for a session on the target. */
@NullMarked
package dev.baton.applier.write.rows;

import org.jspecify.annotations.NullMarked;
