/** Connections to the target, and the SQL that writes rows to it. */
@NullMarked
package dev.baton.applier.target;

import org.jspecify.annotations.NullMarked;
