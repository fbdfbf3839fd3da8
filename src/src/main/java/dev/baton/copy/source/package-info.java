/** The source's side of a first copy: snapshots, the schema, and the rounds in which chunks are read. */
@NullMarked
package dev.baton.copy.source;

import org.jspecify.annotations.NullMarked;
