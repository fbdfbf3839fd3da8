/** Shows values and names to people. */
@NullMarked
package dev.baton.applier.text;

import org.jspecify.annotations.NullMarked;
