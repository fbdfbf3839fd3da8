/** Reads the source's catalog for a channel, and hands that from the IO stage to the SQL stage. */
@NullMarked
package dev.baton.channel.catalog;

import org.jspecify.annotations.NullMarked;
