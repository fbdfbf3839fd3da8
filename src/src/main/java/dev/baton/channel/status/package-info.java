/** Each channel's status: written to its relay folder by the stages, and read from there by anyone. */
@NullMarked
package dev.baton.channel.status;

import org.jspecify.annotations.NullMarked;
