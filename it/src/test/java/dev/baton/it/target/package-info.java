/** The target's own settings, and what others do to it. */
@NullMarked
package dev.baton.it.target;

import org.jspecify.annotations.NullMarked;
