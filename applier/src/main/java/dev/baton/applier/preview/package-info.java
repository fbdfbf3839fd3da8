/** Works out what applying a log would do, and changes nothing. */
@NullMarked
package dev.baton.applier.preview;

import org.jspecify.annotations.NullMarked;
