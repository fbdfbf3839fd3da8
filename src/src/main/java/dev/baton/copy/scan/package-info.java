/** Reads a live server's tables as row images, so that they pass through the same plans as logged rows. */
@NullMarked
package dev.baton.copy.scan;

import org.jspecify.annotations.NullMarked;
