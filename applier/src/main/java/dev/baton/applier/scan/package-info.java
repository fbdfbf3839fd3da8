/** Reads a live server's tables as row images, so that they pass through the same plans as logged rows. */
@NullMarked
package dev.baton.applier.scan;

import org.jspecify.annotations.NullMarked;
