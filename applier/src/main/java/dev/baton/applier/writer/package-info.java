/** Encodes row changes for a session on the target. */
@NullMarked
package dev.baton.applier.writer;

import org.jspecify.annotations.NullMarked;
