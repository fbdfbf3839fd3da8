/** The command line: parses it and starts a command. May use every area, and none uses it. */
@NullMarked
package dev.baton.cli;

import org.jspecify.annotations.NullMarked;
