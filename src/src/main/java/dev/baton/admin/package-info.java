/** The commands that act on a channel, the live page and the metrics. Uses channel and the areas before it. */
@NullMarked
package dev.baton.admin;

import org.jspecify.annotations.NullMarked;
