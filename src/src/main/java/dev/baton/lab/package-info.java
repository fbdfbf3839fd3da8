/** Lag experiments: runs a load against replica settings, records how far behind each falls, and reports it. */
@NullMarked
package dev.baton.lab;

import org.jspecify.annotations.NullMarked;
