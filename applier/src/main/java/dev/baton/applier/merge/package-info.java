/** Tables that several shards feed, as a stage between planning and writing. Uses write and the areas before it. */
@NullMarked
package dev.baton.applier.merge;

import org.jspecify.annotations.NullMarked;
