/** The target's side of a first copy: its record, its schema, its rows, and the log while it is unfinished. */
@NullMarked
package dev.baton.copy.target;

import org.jspecify.annotations.NullMarked;
