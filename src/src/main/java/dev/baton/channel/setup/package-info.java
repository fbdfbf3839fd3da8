/** Turns options into channels, servers to log in to, and the plans of each channel's stages. */
@NullMarked
package dev.baton.channel.setup;

import org.jspecify.annotations.NullMarked;
