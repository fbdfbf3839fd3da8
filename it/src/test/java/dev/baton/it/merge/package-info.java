/** Tests of several sources and shards on one target. */
@NullMarked
package dev.baton.it.merge;

import org.jspecify.annotations.NullMarked;
