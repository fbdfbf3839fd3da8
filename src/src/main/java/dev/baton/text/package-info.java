/** Figures, tables and JSON for output. Uses the library alone. */
@NullMarked
package dev.baton.text;

import org.jspecify.annotations.NullMarked;
