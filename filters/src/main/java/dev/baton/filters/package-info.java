/** Replication filters and rewrites over names. Nothing here does I/O. */
@NullMarked
package dev.baton.filters;

import org.jspecify.annotations.NullMarked;
