/** What is checked of the servers and the rules before and while a channel runs. */
@NullMarked
package dev.baton.channel.checks;

import org.jspecify.annotations.NullMarked;
