/** Seeded random schemas and workloads, replicated by baton and by a native replica. */
@NullMarked
package dev.baton.it.random;

import org.jspecify.annotations.NullMarked;
