/** The IO stage and the relay log, against real sources. */
@NullMarked
package dev.baton.it.fetch;

import org.jspecify.annotations.NullMarked;
