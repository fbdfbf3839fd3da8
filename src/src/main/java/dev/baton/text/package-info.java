/** Figures, tables, JSON and cell values for output. Uses the library alone. */
@NullMarked
package dev.baton.text;

import org.jspecify.annotations.NullMarked;
