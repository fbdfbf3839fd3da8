/** The command line: options, the configuration file and the commands. */
@NullMarked
package dev.baton.cli;

import org.jspecify.annotations.NullMarked;
