/** Tests of reading live tables as row images. */
@NullMarked
package dev.baton.it.scan;

import org.jspecify.annotations.NullMarked;
