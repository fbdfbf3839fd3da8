/** Runs SQL files on a source, and requires baton's target to end as a native replica does. */
@NullMarked
package dev.baton.it.differential;

import org.jspecify.annotations.NullMarked;
