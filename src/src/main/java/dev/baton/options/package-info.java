/** Reads options from the command line and from my.cnf-style files, and parses their values. */
@NullMarked
package dev.baton.options;

import org.jspecify.annotations.NullMarked;
