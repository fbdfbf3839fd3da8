/** The clock, private files and safe terminal text. Uses no other area. */
@NullMarked
package dev.baton.applier.support;

import org.jspecify.annotations.NullMarked;
