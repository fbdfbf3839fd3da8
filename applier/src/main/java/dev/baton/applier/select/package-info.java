/** Filters beyond MySQL's: which of a table's rows, and which kinds of change, reach the target. */
@NullMarked
package dev.baton.applier.select;

import org.jspecify.annotations.NullMarked;
