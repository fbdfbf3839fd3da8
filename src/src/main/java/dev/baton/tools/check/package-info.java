/** Looks at a source and a target before replication starts, and writes to neither. */
@NullMarked
package dev.baton.tools.check;

import org.jspecify.annotations.NullMarked;
