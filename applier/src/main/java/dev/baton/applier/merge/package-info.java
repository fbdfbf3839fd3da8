/** Keeps a table right that several sources or shards feed. */
@NullMarked
package dev.baton.applier.merge;

import org.jspecify.annotations.NullMarked;
