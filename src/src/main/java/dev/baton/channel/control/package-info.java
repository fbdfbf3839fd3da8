/** What an operator has asked of a channel, kept in its relay folder. */
@NullMarked
package dev.baton.channel.control;

import org.jspecify.annotations.NullMarked;
