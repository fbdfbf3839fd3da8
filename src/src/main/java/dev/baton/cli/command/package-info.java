/** The commands that replicate, or that look at servers and logs: each reads its options and prints. */
@NullMarked
package dev.baton.cli.command;

import org.jspecify.annotations.NullMarked;
