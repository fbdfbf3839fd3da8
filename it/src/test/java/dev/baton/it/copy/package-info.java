/** The first copy, on live servers. */
@NullMarked
package dev.baton.it.copy;

import org.jspecify.annotations.NullMarked;
