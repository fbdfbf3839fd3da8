/** The commands, called as users call them. */
@NullMarked
package dev.baton.it.cli;

import org.jspecify.annotations.NullMarked;
