/** Brings the channels of a running process in line with its configuration. */
@NullMarked
package dev.baton.channel.reload;

import org.jspecify.annotations.NullMarked;
