/** Runs each channel's two stages side by side, and keeps their status in the channel's relay folder. */
@NullMarked
package dev.baton.channel;

import org.jspecify.annotations.NullMarked;
