/** One channel's life: its checks, its stages, its controls and its status. Uses copy and the areas before it. */
@NullMarked
package dev.baton.channel;

import org.jspecify.annotations.NullMarked;
